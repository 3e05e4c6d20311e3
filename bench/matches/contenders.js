// Each library, compiled once and reused as its documentation advises. `load` gives shape => predicate.

export const CONTENDERS = {
  'message-selector': {
    async load() {
      const { Selector } = await import('message-selector');
      return ({ jms }) => {
        const selector = Selector.compile(jms);
        return (message) => selector.matches(message);
      };
    },
  },
  'cel-js': {
    peer: true,
    async load() {
      const { Environment } = await import('@marcbachmann/cel-js');
      const environment = new Environment().registerVariable('flagged', 'bool');
      for (const name of ['orderCost', 'quantity']) environment.registerVariable(name, 'double');
      for (const name of ['region', 'iface', 'customer', 'path', 'subject', 'channel', 'tier']) {
        environment.registerVariable(name, 'string');
      }
      return ({ cel }) => environment.parse(cel);
    },
  },
  'json-logic-engine': {
    peer: true,
    async load() {
      const engine = new (await import('json-logic-engine')).LogicEngine();
      return ({ logic }) =>
        (message) =>
          engine.run(logic, message);
    },
  },
  sift: {
    peer: true,
    async load() {
      const { default: sift } = await import('sift');
      return ({ mongo }) => sift(mongo);
    },
  },
  mingo: {
    peer: true,
    async load() {
      const { Query } = await import('mingo');
      return ({ mongo }) => {
        const query = new Query(mongo);
        return (message) => query.test(message);
      };
    },
  },
  'message-selector/jit (eval)': {
    async load() {
      const { toFunction } = await import('message-selector/jit');
      return ({ jms }) => toFunction(jms);
    },
  },
  'filtrex (eval)': {
    async load() {
      const { compileExpression } = await import('filtrex');
      return ({ filtrex }) => compileExpression(filtrex);
    },
  },
  'json-logic-engine built (eval)': {
    async load() {
      const engine = new (await import('json-logic-engine')).LogicEngine();
      return ({ logic }) => engine.build(logic);
    },
  },
};
