// node --test examples/order/order.test.js
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Coverage, createTestEngine } from 'tidemill/testing';
import handlers, { books } from './workers.js';

const coverage = new Coverage();
after(() => coverage.expect(1));

async function placeOrder(t, variables) {
  const engine = await createTestEngine({
    deploy: [fileURLToPath(new URL('order.bpmn', import.meta.url))],
    coverage,
  });
  t.after(() => engine.close());
  for (const [type, handler] of Object.entries(handlers)) engine.mock(type, handler);
  const order = await engine.start('order', { total: 19.99, country: 'DE', ...variables });
  await order.expectWaitingAt('payment');
  return { engine, order };
}

test('an order that is paid in time is shipped', async (t) => {
  const { engine, order } = await placeOrder(t, { orderId: 'A' });
  await engine.advance('PT29M');
  await engine.publishMessage('payment-received', { correlationKey: 'A' });
  await order.expectPassed('ship', 'shipped');
  await order.expectVariables({ parcel: 'parcel-A' });
});

test('an unpaid order expires, and its stock is released', async (t) => {
  const { engine, order } = await placeOrder(t, { orderId: 'B' });
  assert.ok(books.reserved.has('B'));
  await engine.advance('PT30M');
  await order.expectPassed('release', 'expired');
  await order.expectNotPassed('refund');
  assert.ok(!books.reserved.has('B'));
});

test('an order that cannot be delivered is refunded', async (t) => {
  const { engine, order } = await placeOrder(t, { orderId: 'C', country: 'AQ' });
  await engine.publishMessage('payment-received', { correlationKey: 'C' });
  await order.expectPassed('release', 'refunded');
  assert.equal(books.refunded.get('C'), 19.99);
});
