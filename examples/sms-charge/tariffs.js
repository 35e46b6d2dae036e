// Prices are whole pence.

const PENCE_PER_PART = {
  standard: { home: 10, abroad: 25 },
  saver: { home: 5, abroad: 18 },
};

const OFFERS = {
  // Half price at home from 22:00 to 06:00 UTC, rounded in the subscriber's favour.
  night: {
    applies: ({ sentAt }, { zone }) => {
      const hour = new Date(sentAt).getUTCHours();
      return zone === 'home' && (hour >= 22 || hour < 6);
    },
    pence: (message, price) => Math.floor(price.pence / 2),
  },
  // On the saver tariff, a long message costs no more than two parts.
  'long-message': {
    applies: ({ parts }, { tariff }) => tariff === 'saver' && parts > 2,
    pence: ({ parts }, price) => (price.pence / parts) * 2,
  },
};

/** Stands in for a subscriber register: the upper half of the number range is on the saver tariff. */
function tariffOf(subscriber) {
  return Number(subscriber.slice(-3)) < 500 ? 'standard' : 'saver';
}

export function priceOf({ sender, recipient, parts }) {
  const tariff = tariffOf(sender);
  const zone = recipient.startsWith('+44') ? 'home' : 'abroad';
  return { tariff, zone, pence: PENCE_PER_PART[tariff][zone] * parts, offer: null };
}

export function offersFor(message, price) {
  return Object.keys(OFFERS).filter((name) => OFFERS[name].applies(message, price));
}

/** Offers do not add up: the subscriber gets the best one. */
export function bestPrice(message, price, offers) {
  return offers
    .map((offer) => ({ ...price, offer, pence: OFFERS[offer].pence(message, price) }))
    .reduce((best, next) => (next.pence < best.pence ? next : best), price);
}
