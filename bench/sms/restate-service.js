// The service that Restate's server calls. restate.js starts it, with the port as its argument.
import { createServer } from 'node:http2';
import { chargeInCode } from './workload.js';

// Node 20 lacks this, and the SDK needs it.
Promise.withResolvers ??= () => {
  const resolvers = {};
  resolvers.promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
  return resolvers;
};
const restate = await import('@restatedev/restate-sdk');

// A plain service is Restate's cheapest durable form: a workflow would add a key and its state.
const sms = restate.service({
  name: 'sms',
  handlers: { charge: (context, cdr) => chargeInCode(cdr, (name, action) => context.run(name, action)) },
});

// HTTP/2 lets an invocation stream its steps, with no replay. Node's default of 10 MB for a session
// could refuse streams when thousands are open.
createServer({ maxSessionMemory: 1000 }, restate.createEndpointHandler({ services: [sms] })).listen(
  Number(process.argv[2]),
  '127.0.0.1',
);

// Dying by the signal would lose the profile that --cpu-prof writes at exit.
process.on('SIGTERM', () => process.exit(0));
