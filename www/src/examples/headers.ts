// Examples whose selectors read flat headers.
import { draft } from '../model/workspace';
import { content, type Example, lines, schema } from './example';

export const billing: Example = {
  title: 'Billing by region',
  about: 'JMS selectors on a queue, and a region that nobody takes.',
  hints: {
    try: 'Three billing services share a queue, and nobody takes APAC. Pick a cell to see why.',
    channel: 'Start the stream. APAC invoices wait unmatched, then expire into the dead letters.',
    check: 'The check finds the APAC gap from the schema alone. Add it as a consumer to close it.',
  },
  content: content(
    [
      draft('eu-large', "region IN ('EU', 'UK') AND amount >= 1000"),
      draft('eu-small', "region IN ('EU', 'UK') AND amount < 1000"),
      draft('americas', "region = 'US' OR region = 'LATAM'"),
    ],
    {
      messages: lines(
        { region: 'EU', amount: 2400 },
        { region: 'UK', amount: 80 },
        { region: 'US', amount: 310 },
        { region: 'APAC', amount: 1250 },
        { region: 'LATAM', amount: 45.5 },
        { region: 'EU', amount: '1200' },
        { Region: 'EU', amount: 4800 },
        { region: 'EU', amount: 999.99 },
      ),
      schema: schema({ region: { enum: ['EU', 'UK', 'US', 'LATAM', 'APAC'] }, amount: { type: 'number', minimum: 0 } }),
      channel: { kind: 'queue', ttlSeconds: 10 },
    },
  ),
};

export const bands: Example = {
  title: 'Order-cost bands',
  about: 'Ranges that look complete, with a gap and an overlap.',
  hints: {
    try: 'The bands look complete, but an order of exactly 100 has no consumer and one of 1000 has two.',
    channel: 'Orders of 100 wait. Orders of 1000 go to medium or to large, whichever has its turn.',
    check: 'The number line shows a gap at 100 and an overlap at 1000. Edit the medium band to mend both.',
  },
  content: content(
    [
      draft('small', 'orderCost < 100'),
      draft('medium', 'orderCost > 100 AND orderCost <= 1000'),
      draft('large', 'orderCost >= 1000'),
    ],
    {
      messages: lines(...[12.5, 99.99, 100, 480, 1000, 7200].map((orderCost, at) => ({ order: at + 1, orderCost }))),
      schema: schema({ orderCost: { type: 'number', minimum: 0 } }),
      channel: { kind: 'queue', ttlSeconds: 10 },
    },
  ),
};

export const logins: Example = {
  title: 'Failed logins (SNS)',
  about: 'Filter policies on a topic.',
  hints: {
    try: 'SNS filter policies on a topic of login events. A policy needs every one of its keys to match.',
    channel: 'A topic copies an event to every subscriber that selects it, and drops the rest.',
    check: 'On a topic, a gap is an event that is dropped and an overlap is a fan-out. Both may be meant.',
  },
  content: content(
    [
      draft('lockout', '{\n  "outcome": ["failed"],\n  "attempts": [{ "numeric": [">=", 5] }]\n}', { syntax: 'sns' }),
      draft('admin-alert', '{\n  "outcome": ["failed", "locked"],\n  "user": [{ "prefix": "admin-" }]\n}', {
        syntax: 'sns',
      }),
      draft('audit', '{ "outcome": [{ "anything-but": "ok" }] }', { syntax: 'sns' }),
    ],
    {
      messages: lines(
        { outcome: 'failed', user: 'user-17', attempts: 1 },
        { outcome: 'ok', user: 'user-17', attempts: 2 },
        { outcome: 'failed', user: 'user-52', attempts: 6 },
        { outcome: 'failed', user: 'admin-2', attempts: 5 },
        { outcome: 'locked', user: 'admin-2', attempts: 6 },
        { outcome: 'ok', user: 'admin-7', attempts: 1 },
      ),
      schema: schema({
        outcome: { enum: ['ok', 'failed', 'locked'] },
        user: { type: 'string' },
        attempts: { type: 'integer', minimum: 1 },
      }),
      channel: { kind: 'topic', ttlSeconds: 0 },
    },
  ),
};

export const exchange: Example = {
  title: 'Headers exchange (AMQP)',
  about: 'RabbitMQ bindings on headers.',
  hints: {
    try: 'The bindings of a RabbitMQ headers exchange. `all` needs every header to match, and `any` needs one.',
    channel: 'Each bound queue gets a copy. A document that no binding selects is dropped.',
    check: 'Some documents are unroutable. On RabbitMQ they need a binding or an alternate exchange.',
  },
  content: content(
    [
      draft('pdf-reports', '{\n  "x-match": "all",\n  "format": "pdf",\n  "type": "report"\n}', { syntax: 'amqp' }),
      draft('archive', '{\n  "x-match": "any",\n  "format": "zip",\n  "type": "log"\n}', { syntax: 'amqp' }),
      draft('urgent', '{ "x-match": "all", "urgent": true }', { syntax: 'amqp' }),
    ],
    {
      messages: lines(
        { format: 'pdf', type: 'report' },
        { format: 'pdf', type: 'log' },
        { format: 'zip', type: 'report', urgent: true },
        { format: 'csv', type: 'report' },
        { format: 'csv', type: 'log', urgent: false },
      ),
      schema: schema(
        { format: { enum: ['pdf', 'zip', 'csv'] }, type: { enum: ['report', 'log'] }, urgent: { type: 'boolean' } },
        ['urgent'],
      ),
      channel: { kind: 'topic', ttlSeconds: 0 },
    },
  ),
};

export const systems: Example = {
  title: 'Two systems, in order',
  about: 'Sequential consumers, lanes and halts.',
  hints: {
    try: 'Two external systems share one sequential queue. Each message must have exactly one consumer.',
    channel: 'Start the stream and make one lane fail. It halts, in order, while the others carry on.',
    check: 'Both are proved: every valid message has one consumer, so no lane can overtake another.',
  },
  content: content(
    [
      draft('erp', "system = 'ERP'", { sequential: true }),
      draft('crm', "system = 'CRM'", { sequential: true, orderBy: 'account' }),
    ],
    {
      messages: lines(
        { system: 'ERP', action: 'create-order' },
        { system: 'CRM', action: 'open', account: 'A-1' },
        { system: 'CRM', action: 'open', account: 'B-2' },
        { system: 'ERP', action: 'ship-order' },
        { system: 'CRM', action: 'update', account: 'A-1' },
        { system: 'CRM', action: 'close', account: 'B-2' },
      ),
      schema: schema({ system: { enum: ['ERP', 'CRM'] }, action: { type: 'string' }, account: { type: 'string' } }, [
        'account',
      ]),
      channel: { kind: 'queue', ttlSeconds: 0 },
    },
  ),
};

export const move: Example = {
  title: 'From JMS to SNS',
  about: 'Selectors as filter policies: one proved the same, one that differs, and one that SNS cannot say.',
  hints: {
    try: 'The selectors of a JMS queue that is moving to SNS. Translate shows what each becomes.',
    translate:
      'The schema lets `channel` be a list, which SNS looks inside and JMS does not. Make it a string, and the second policy is proved too.',
  },
  outlook: { view: 'translate', translation: { to: 'sns', under: '' } },
  content: content(
    [
      draft('large-eu', "region IN ('EU', 'UK') AND amount BETWEEN 1000 AND 50000"),
      draft('partners', "channel LIKE 'partner-%' AND coupon IS NULL"),
      draft('bulk', 'amount / quantity < 2'),
    ],
    {
      messages: lines(
        { region: 'EU', amount: 2400, quantity: 3, channel: 'web' },
        { region: 'US', amount: 90, quantity: 60, channel: 'partner-7' },
        { region: 'UK', amount: 1000, quantity: 1, channel: 'partner-2', coupon: 'SPRING' },
      ),
      schema: schema(
        {
          region: { enum: ['EU', 'UK', 'US'] },
          amount: { type: 'number', minimum: 0 },
          quantity: { type: 'integer', minimum: 1 },
          channel: { type: ['string', 'array'] },
          coupon: { type: 'string' },
        },
        ['coupon'],
      ),
    },
  ),
};
