// Examples whose selectors read nested events.
import { writeSchema } from '../model/schema';
import { draft } from '../model/workspace';
import { content, type Example, lines, object, schema } from './example';

const where = (name: string, source: string) => draft(name, source, { syntax: 'where' });

function orderHook(type: string, id: number, country: string, tags: string[], items: [string, number][]) {
  const order = {
    id,
    total: items.reduce((sum, [, price]) => sum + price, 0),
    customer: { tags, address: { country } },
    lines: items.map(([sku, price]) => ({ sku, price })),
  };
  return { type, order };
}

export const webhooks: Example = {
  title: 'Shop webhooks',
  about: 'Conditions on nested events: paths, arrays and ANY.',
  hints: {
    try: 'The values that a selector reads are marked in the event. Click any value to add a condition on it.',
    channel: 'Each webhook is copied to every endpoint whose condition it meets. Click a message to read it.',
    check: 'The schema describes the events. Each finding is a whole event, which you can add as a message.',
    translate: 'A pattern can say some of these. Try PostgreSQL, to find the stored events that a condition matches.',
  },
  content: content(
    [
      where('customs', "type = 'order.paid' AND order.customer.address.country <> 'DE'"),
      where('trade-desk', "'trade' IN order.customer.tags AND order.total >= 500"),
      where('cold-chain', "ANY line IN order.lines SATISFIES line.sku LIKE 'ICE-%' END"),
    ],
    {
      messages: lines(
        orderHook(
          'order.paid',
          1041,
          'CH',
          ['trade'],
          [
            ['TEA-12', 640],
            ['CUP-3', 90],
          ],
        ),
        orderHook('order.paid', 1042, 'DE', [], [['ICE-7', 18]]),
        orderHook(
          'order.created',
          1043,
          'FR',
          ['new', 'trade'],
          [
            ['TEA-12', 320],
            ['CUP-3', 45],
          ],
        ),
        orderHook('order.paid', 1044, 'NO', ['new'], [['CUP-3', 15]]),
        orderHook('order.refunded', 1042, 'DE', [], [['ICE-7', 18]]),
      ),
      eventSchema: schema({
        type: { enum: ['order.created', 'order.paid', 'order.refunded'] },
        order: object({
          total: { type: 'number', minimum: 0 },
          customer: object({
            tags: { type: 'array', items: { type: 'string' } },
            address: object({ country: { type: 'string' } }),
          }),
          lines: { type: 'array', items: object({ sku: { type: 'string' } }) },
        }),
      }),
      channel: { kind: 'topic', ttlSeconds: 0 },
    },
  ),
};

const rule = (name: string, type: string, detail?: string) =>
  draft(name, `{\n  "detail-type": ["${type}"]${detail ? `,\n  "detail": ${detail}` : ''}\n}`, {
    syntax: 'eventbridge',
  });

const parcel = (type: string, id: string, kg: number) => ({
  source: 'depot.scanner',
  'detail-type': type,
  detail: { parcel: id, kg },
});

export const bus: Example = {
  title: 'Parcel bus (EventBridge)',
  about: 'Rules on an event bus, with a weight that none of them matches.',
  hints: {
    try: 'Three rules on a bus. A parcel of exactly 30 kg matches none, and EventBridge would drop it without a word.',
    channel: 'A bus copies an event to every rule that matches it, and drops the rest.',
    check:
      'The check finds the 30 kg parcel from the schema alone. Change `<` to `<=` in the van’s rule to close the gap.',
    translate: 'Choose Where to read a pattern as a condition, with a proof that the two agree.',
  },
  content: content(
    [
      rule('van', 'Parcel Weighed', '{ "kg": [{ "numeric": ["<", 30] }] }'),
      rule('freight', 'Parcel Weighed', '{ "kg": [{ "numeric": [">", 30] }] }'),
      rule('claims', 'Parcel Damaged'),
    ],
    {
      messages: lines(
        parcel('Parcel Weighed', 'P-100', 2.4),
        parcel('Parcel Weighed', 'P-101', 48),
        parcel('Parcel Weighed', 'P-102', 30),
        parcel('Parcel Damaged', 'P-100', 2.4),
      ),
      eventSchema: writeSchema({
        ...object({
          source: { type: 'string' },
          'detail-type': { enum: ['Parcel Weighed', 'Parcel Damaged'] },
          detail: object({ kg: { type: 'number', minimum: 0, maximum: 1000 } }),
        }),
        additionalProperties: false,
      }),
      channel: { kind: 'topic', ttlSeconds: 0 },
    },
  ),
};
