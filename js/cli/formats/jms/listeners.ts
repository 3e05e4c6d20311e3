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
import { type Modules, moduleOf } from './modules.js';
import type { Settings } from './settings.js';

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

/** A condition that no file settles. `id` tells it from others in the module. */
export function isSo({ scenario, settings }: Case, claim: string, id = claim): boolean {
  return scenario.holds({
    variable: `${settings.module} ${id}`,
    value: 'so',
    yes: claim,
    no: `it is not so that ${claim}`,
  });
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
  constructor(
    readonly project: Project,
    readonly modules: Modules,
  ) {}

  add({ source, selector, target: targetIn, exists, unresolved, ...about }: Listener): void {
    const { project } = this;
    const settings = this.modules.settingsOf(moduleOf(source));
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
        if (exists && !exists(inCase)) return project.leaveOut(about.name, about.place, scenario);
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
