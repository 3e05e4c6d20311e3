// Selectors for a set of a given size, each as text and as a hand-written closure, and messages to match them against.
import { seeded } from '../random.js';

const MESSAGES = 4096;
const CHANNELS = ['web', 'phone', 'store', 'partner'];

// A closure written by hand would hold literals, which the engine interns and so compares faster. Keys are interned too.
// With a prototype these objects would use up the layouts that the messages need.
const literal = (text) => Object.keys({ __proto__: null, [text]: 0 })[0];

const parsed = (make) => Array.from({ length: MESSAGES }, (_, id) => JSON.parse(JSON.stringify(make(id))));

/** Four kinds in equal parts. The headers' domains grow with the size, so each kind gives 2.5 matches a message. */
function mixed(size) {
  const { below, chance, pick } = seeded(2);
  const perMatch = size / 4 / 2.5;
  const PRICES = 10_000_000;
  // A tenant's selector takes half of that tenant's messages.
  const anyTenant = () => literal(`tenant-${below(perMatch / 2)}`);
  const anyFolder = () => literal(`/shops/${below(perMatch)}/`);
  const anyCustomer = () => literal(`cust-${below(perMatch * 3)}`);
  const anyDevice = () => literal(`dev-${below(perMatch * 3)}`);
  const tenantAndRange = (tenant, low, high) => ({
    text: `tenant = '${tenant}' AND total >= ${low} AND total < ${high}`,
    test: (message) => message.tenant === tenant && message.total >= low && message.total < high,
  });
  const tenantAndIn = (tenant, one, other) => ({
    text: `tenant = '${tenant}' AND channel IN ('${one}', '${other}')`,
    test: (message) => message.tenant === tenant && (message.channel === one || message.channel === other),
  });
  const kinds = [
    () => {
      const [low, at] = [below(500), below(4)];
      return chance(0.5)
        ? tenantAndRange(anyTenant(), low, low + 500)
        : tenantAndIn(anyTenant(), CHANNELS[at], CHANNELS[(at + 1 + below(3)) % 4]);
    },
    () => {
      const low = below(PRICES);
      const high = low + PRICES / perMatch;
      return {
        text: `price BETWEEN ${low} AND ${high}`,
        test: (message) => message.price >= low && message.price <= high,
      };
    },
    () => {
      const folder = anyFolder();
      return { text: `path LIKE '${folder}%'`, test: (message) => message.path.startsWith(folder) };
    },
    () => {
      const [one, other, device] = [anyCustomer(), anyCustomer(), anyDevice()];
      return {
        text: `customer = '${one}' OR customer = '${other}' OR device = '${device}'`,
        test: (message) => message.customer === one || message.customer === other || message.device === device,
      };
    },
  ];
  const messages = parsed((id) => ({
    id,
    tenant: anyTenant(),
    total: below(100_000) / 100,
    channel: pick(CHANNELS),
    price: below(PRICES * 100) / 100,
    path: `${anyFolder()}items/${below(100_000)}`,
    customer: anyCustomer(),
    device: anyDevice(),
    flagged: chance(0.15),
  }));
  return { messages, selector: (at) => kinds[at % 4]() };
}

/** Five equalities on ten-valued headers: any one of them alone still leaves a tenth of the set. */
function grid() {
  const { below, chance } = seeded(4);
  const value = (name) => literal(`${name}-${below(10)}`);
  const cell = () => Object.fromEntries(['region', 'product', 'tier', 'stage', 'source'].map((n) => [n, value(n)]));
  const messages = parsed((id) => ({ id, ...cell(), total: below(1000), flagged: chance(0.15) }));
  const selector = () => {
    const { region, product, tier, stage, source } = cell();
    return {
      text: `region = '${region}' AND product = '${product}' AND tier = '${tier}' AND stage = '${stage}' AND source = '${source}'`,
      test: (message) =>
        message.region === region &&
        message.product === product &&
        message.tier === tier &&
        message.stage === stage &&
        message.source === source,
    };
  };
  return { messages, selector };
}

function negations(size) {
  const selector = (at) => {
    const customer = literal(`cust-${at}`);
    return { text: `customer <> '${customer}'`, test: (message) => message.customer !== customer };
  };
  return { messages: mixed(size).messages, selector };
}

function infixes(size) {
  const { pick } = seeded(5);
  const letters = (count) => Array.from({ length: count }, () => pick('abcdefghijklmnopqrstuvwxyz')).join('');
  const { messages } = mixed(size);
  const selector = () => {
    const word = literal(letters(3));
    return { text: `subject LIKE '%${word}%'`, test: (message) => message.subject.includes(word) };
  };
  return { messages: parsed((id) => ({ ...messages[id], subject: letters(30) })), selector };
}

/** Blocks of 16 to 256 addresses. The loop is spared all parsing but that of the message's address, once. */
function blocks(size) {
  const { below } = seeded(7);
  const dotted = (bits) => [24, 16, 8, 0].map((shift) => (bits >>> shift) & 255).join('.');
  const address = () => (10 << 24) | below(1 << 22);
  const { messages } = mixed(size);
  const last = { text: '', bits: 0 };
  const bitsOf = (text) => {
    if (text !== last.text)
      Object.assign(last, { text, bits: text.split('.').reduce((all, part) => (all << 8) | part, 0) });
    return last.bits;
  };
  const selector = () => {
    const [free, base] = [4 + below(5), address()];
    const policy = { ip: [{ cidr: `${dotted(base)}/${32 - free}` }] };
    return { policy, test: (message) => (bitsOf(message.ip) ^ base) >>> free === 0 };
  };
  return { messages: parsed((id) => ({ ...messages[id], ip: dotted(address()) })), selector };
}

export const WORKLOADS = { mixed, grid, negations, infixes, blocks };
