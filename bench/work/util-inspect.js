const { inspect } = require('node:util');

class Order {
  constructor(id) {
    this.id = id;
    this.customer = { name: 'Ada Lovelace', city: 'London', tags: ['new', 'priority'] };
    this.lines = [1, 2, 3].map((n) => ({ sku: `item-${n}`, price: n * 1.25, gift: n === 2 }));
    this.totals = new Map([['net', 7.5]]);
    this.history = Array.from({ length: 20 }, (_, day) => day * day);
  }
}

require('./_time')(5e4, () => {
  const order = new Order(1);
  let complete = 0;
  for (let i = 0; i < 5e4; i++) if (inspect(order).endsWith('361\n  ]\n}')) complete++;
  return complete;
});
