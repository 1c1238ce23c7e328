'use strict';

// Reports an error with its local variables, which Sentry reads from a worker, by the inspector.

const { setTimeout } = require('node:timers/promises');
const Sentry = require('@sentry/node');

const reported = [];
Sentry.init({
  dsn: `http://key@${new URL(process.env.COLLECTOR).host}/1`,
  includeLocalVariables: true,
  integrations: (usual) => usual.filter(({ name }) => name !== 'Dedupe'),
  beforeSend(event) {
    if (!event.exception.values[0].stacktrace.frames.at(-1).vars) return null;
    reported.push(event);
    return event;
  },
});

function charge(order) {
  const total = order.prices.reduce((sum, price) => sum + price);
  throw new RangeError(`${total} is too much`);
}

// Nothing says when the worker has attached.
async function reportUntilAttached() {
  do {
    await setTimeout(50);
    try {
      charge({ customer: 'Zoë', prices: [2, 3] });
    } catch (error) {
      Sentry.captureException(error);
    }
    await Sentry.flush();
  } while (reported.length === 0);
}

reportUntilAttached();
