// Handlers for the order process. They keep their books in memory, where real ones would call a warehouse and a bank.
import { BpmnError } from 'tidemill/client';

const COUNTRIES = ['DE', 'FR', 'GB'];

/** By order id, so that a job that runs twice changes nothing more. */
export const books = { reserved: new Set(), refunded: new Map() };

export default {
  'reserve-stock': ({ variables }) => void books.reserved.add(variables.orderId),
  'release-stock': ({ variables }) => void books.reserved.delete(variables.orderId),
  'request-payment': ({ variables }) => ({ paymentReference: `pay-${variables.orderId}` }),
  'refund-payment': ({ variables }) => {
    books.refunded.set(variables.orderId, variables.total);
    return { refunded: variables.total };
  },
  'ship-order': ({ variables: { orderId, country } }) => {
    if (!COUNTRIES.includes(country))
      throw new BpmnError('UNDELIVERABLE', `Nothing is shipped to ${country}`);
    books.reserved.delete(orderId);
    return { parcel: `parcel-${orderId}` };
  },
};
