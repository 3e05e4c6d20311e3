// Adds a JMS consumer to the project, in each case in which it exists.
import type { Source } from '../../input/source.js';
import type { Content } from '../../input/xml.js';
import type { Place } from '../../problem.js';
import type { Scenario } from '../../project/cases.js';
import type { Consumer, Target } from '../../project/model.js';
import { filterOf } from '../../project/placeholders.js';
import type { Project } from '../../project/project.js';
import { type Hole, joinText, type Text } from '../../project/text.js';
import type { Origin } from '../../project/value.js';
import { moduleOf, Settings } from './settings.js';

/** Text as a file has it, before its placeholders are filled in. */
export interface Written {
  readonly text: Text;
  readonly origin: Origin;
}

export const writtenIn = (source: Source, content: Content | undefined): Written | undefined =>
  content && { text: joinText(content.text), origin: { source, start: content.start, end: content.end } };

/** What a listener's definition is worked out with. */
export interface Case {
  readonly scenario: Scenario;
  readonly settings: Settings;
  fill(written: Written | undefined): Text | undefined;
}

export interface Listener extends Pick<Consumer, 'name' | 'aliases' | 'isJmsListener' | 'stage' | 'notes' | 'doubt'> {
  readonly source: Source;
  readonly place: Place;
  readonly selector: Written | undefined;
  target(inCase: Case): Target;
  exists?(inCase: Case): boolean;
  /** Something else about it that is not filled in. */
  unresolved?(inCase: Case): Hole | undefined;
}

export class Listeners {
  readonly #settings = new Map<string, Settings>();

  constructor(readonly project: Project) {}

  add({ source, selector, target: targetIn, exists, unresolved, ...about }: Listener): void {
    const { project } = this;
    const module = moduleOf(source);
    const settings = this.#settings.get(module) ?? new Settings(project, module);
    this.#settings.set(module, settings);
    const caseOf = (scenario: Scenario): Case => ({
      scenario,
      settings,
      fill: (written) => written && settings.fill(written.text, written.origin, scenario),
    });
    const subject = { ...about, systems: ['jms'] as const };
    project.eachCase(subject, [], (named) => {
      const target = { ...targetIn(caseOf(named)), when: named.when, defaults: named.defaults };
      project.eachCase(subject, named.when, (scenario) => {
        const inCase = caseOf(scenario);
        if (exists && !exists(inCase)) return;
        const text = inCase.fill(selector);
        const isBlank = !selector || !text || text.every((part) => typeof part === 'string' && part.trim() === '');
        const filter = isBlank ? { rules: [] } : filterOf('jms', text, selector.origin);
        const hole = filter.unresolved ?? unresolved?.(inCase);
        const { when, defaults } = scenario;
        project.subscriptions.push({ target, consumer: { ...about, ...filter, unresolved: hole, when, defaults } });
      });
    });
  }
}
