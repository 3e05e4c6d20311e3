// Finds the alternate exchange that a policy gives.
import { createContext, Script } from 'node:vm';
import { keyOf, literalOf, showText, type Text } from '../../project/text.js';
import { at, textOf } from '../../shared/tree.js';
import type { Entry, Name } from './entries.js';

const LONGEST_MATCH_MS = 1000;
const MATCH = new Script('new RegExp(pattern, "u").test(name)');
const context = createContext({});

/** Undefined for a pattern that JavaScript reads otherwise than PCRE, or that backtracks without end. */
function matches(pattern: string, name: string): boolean | undefined {
  // Unicode mode refuses most of what only PCRE has, but also the harmless `\-`.
  Object.assign(context, {
    pattern: pattern.replace(/\\(.)/gs, (all, sign) =>
      '-_:@#'.includes(sign) ? `\\x${sign.charCodeAt(0).toString(16)}` : all,
    ),
    name,
  });
  try {
    return MATCH.runInContext(context, { timeout: LONGEST_MATCH_MS });
  } catch {
    return undefined;
  }
}

const alternateOf = (policy: Entry) => policy.optional('definition', 'alternate-exchange');
function priorityOf({ source, node }: Entry): number {
  const priority = Number(textOf(at(node, 'priority')) ?? 0);
  if (Number.isNaN(priority)) throw source.error(node, 'the priority of this policy is no number');
  return priority;
}

const unusable = new WeakSet<Entry>();

/** Only the policy of the highest priority applies. If that is in doubt, no alternate is counted on. */
export function alternateByPolicy(policies: readonly Entry[], { vhost, text }: Name): Text | undefined {
  const name = literalOf(text);
  const own = policies.filter(
    (policy) =>
      keyOf(policy.vhost) === keyOf(vhost) && /^(all|exchanges)$/.test(textOf(at(policy.node, 'apply-to')) ?? 'all'),
  );
  if (name === undefined || !own.some(alternateOf)) return undefined;

  const applying = own.filter((policy) => {
    const result = unusable.has(policy) ? undefined : matches(textOf(at(policy.node, 'pattern')) ?? '', name);
    if (result === undefined) {
      unusable.add(policy);
      policy.source.note(
        policy.node,
        "this policy's pattern could not be tried, so no alternate exchange is counted on",
      );
    }
    return result !== false;
  });
  const highest = applying.reduce((most, policy) => Math.max(most, priorityOf(policy)), -Infinity);
  const [first, ...tied] = applying.filter((policy) => priorityOf(policy) === highest);
  const alternate = first && !unusable.has(first) ? alternateOf(first) : undefined;
  const agrees = (policy: Entry) => showText(alternateOf(policy) ?? []) === showText(alternate ?? []);
  return tied.every(agrees) ? alternate : undefined;
}
