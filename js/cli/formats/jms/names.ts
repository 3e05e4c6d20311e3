// JMS names. One destination goes by several, as `jms/Orders` and `java:/jms/queue/Orders` may, so those are compared loosely.
import type { Place } from '../../problem.js';
import type { Target } from '../../project/model.js';
import {
  type Hole,
  joinText,
  keyOf,
  nameKeyOf,
  replaceIn,
  showText,
  splitText,
  type Text,
} from '../../project/text.js';

export type JmsKind = 'queue' | 'topic' | undefined;

const PREFIX =
  /^(java:((global|app|module|comp|jboss)\/)?|(queue|topic):\/\/([^/]*\/(?=[^/]+$))?)?\/?((env|exported|jms|queues?|topics?|dynamic(queues|topics))[/.])*/;

const anything = (id: string, place: Place): Hole => ({ id: `anything for ${id}`, label: '*', place });

/** What is left of a name without the prefixes and the options of servers. A list has one for each item. */
function coresOf(name: Text, place: Place): Text[] {
  const [bare = []] = splitText(name, '?');
  return splitText(splitText(bare, '::').at(-1) ?? [], ',').map((item) => {
    const [first = '', ...rest] = item.map((part) => (typeof part === 'string' ? part.toLowerCase() : part));
    const core = joinText(typeof first === 'string' ? first.trim().replace(PREFIX, '') : first, rest);
    return replaceIn(core, /\.?[*#>]\.?/g, ({ index }) => [anything(`${keyOf(name)} ${index}`, place)]);
  });
}

export interface JmsName {
  readonly text: Text | undefined;
  readonly kind: JmsKind;
  readonly place: Place;
  /** The module whose file this is. */
  readonly module: string;
  /** What else the file calls it. */
  readonly aliases?: readonly string[];
  /** What leads to its broker, in a module that has several. */
  readonly broker?: string | undefined;
}

export function jmsTarget({ text, kind, place, module, aliases = [], broker }: JmsName): Target {
  const common = { system: 'jms', place, deployment: module, when: [] } as const;
  const anywhere = [anything(module, place)];
  if (!text) {
    const notes = [
      {
        place: { file: module },
        message: `these beans name no destination, so they are checked as one ${kind ?? 'queue'}`,
      },
    ];
    return {
      ...common,
      kind: kind ?? 'queue',
      key: `\0${module}`,
      shapes: [[anywhere, anywhere]],
      name: undefined,
      notes,
    };
  }
  const name = showText(text);
  const isOwn = /^java:(module|comp)\//.test(name);
  // A name under java:comp is a reference, which another module may bind alike.
  const scope = name.startsWith('java:module/') ? [module] : anywhere;
  const shapes = [text, ...aliases.map((alias) => [alias])]
    .flatMap((one) => coresOf(one, place))
    .map((core) => [scope, core]);
  const stated = /^(queue|topic):\/\//.exec(name)?.[1] as JmsKind;
  return {
    ...common,
    kind: stated ?? kind,
    key: nameKeyOf(text) + (isOwn || broker ? `\0${module} ${broker}` : ''),
    isPattern: /[*#>]/.test(text.filter((part) => typeof part === 'string').join()),
    shapes,
    name,
    aliases,
  };
}
