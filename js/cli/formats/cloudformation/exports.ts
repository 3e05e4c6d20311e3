// What the stacks of a project export to each other.

import type { Scenario } from '../../project/cases.js';
import { nameKeyOf, type Text } from '../../project/text.js';
import type { Value } from '../../project/value.js';
import { addUnder } from '../../shared/lists.js';

export interface Export {
  /** Undefined in a case where it is not exported. */
  name(scenario: Scenario): Text | undefined;
  value(scenario: Scenario): Value | undefined;
}

export class Exports {
  readonly #byName = new Map<string | undefined, Export[]>();

  /** `literal` is its name, if that needs no working out. */
  add(literal: string | undefined, entry: Export): void {
    addUnder(this.#byName, literal, entry);
  }

  /** Undefined unless exactly one export is sure to have the name. */
  find(name: Text, scenario: Scenario): Value | undefined {
    const key = nameKeyOf(name);
    const [only, other] = [key, undefined]
      .flatMap((literal) => this.#byName.get(literal) ?? [])
      .filter((entry) => {
        const own = entry.name(scenario);
        return own && nameKeyOf(own) === key;
      });
    return other ? undefined : only?.value(scenario);
  }
}
