// What fills the placeholders of a Java module, and which of its profiles are active.
import type { Scenario } from '../../project/cases.js';
import { filled, type Placeholder } from '../../project/placeholders.js';
import type { Project } from '../../project/project.js';
import { joinText, showText, type Text } from '../../project/text.js';
import { type Origin, placeOf } from '../../project/value.js';
import { type Layer, type Layers, layersOf, relaxed } from './properties.js';

const DEEPEST_PLACEHOLDER = 16;

/** Files give different values, and there is no telling which one is used. */
const DISPUTED = Symbol();
type Found = string | undefined | typeof DISPUTED;

interface Surroundings {
  /** The applications that name this module among their dependencies, and all the project's. */
  hosts(): readonly Settings[];
  applications(): readonly Settings[];
  /** What XML files define. */
  readonly inline: readonly Layer[];
}

export class Settings {
  #layers: Layers | undefined;

  constructor(
    private readonly project: Project,
    readonly module: string,
    private readonly around: Surroundings,
  ) {}

  fill(text: Text, origin: Origin, scenario: Scenario, depth = 0): Text {
    const fill = ({ name, fallback }: Placeholder) => {
      const value = depth < DEEPEST_PLACEHOLDER ? this.#find(name, fallback, scenario) : DISPUTED;
      if (value === DISPUTED) return undefined;
      if (value === undefined && fallback !== undefined) {
        scenario.defaults.push({ name, value: fallback, place: placeOf(origin) });
      }
      const found = value ?? fallback;
      this.project.spend(16 + (found?.length ?? 0), origin);
      return found === undefined ? undefined : this.fill(joinText(found), origin, scenario, depth + 1);
    };
    return filled(text, origin, { fill, scope: this.module });
  }

  get(name: string, scenario: Scenario): string | undefined {
    const value = this.#find(name, undefined, scenario);
    return value === DISPUTED ? undefined : value;
  }

  /** Whether any of the profile expressions holds. */
  isActive(expressions: readonly string[], scenario: Scenario): boolean {
    const [host, other] = this.around.hosts();
    if (host && !other) return host.isActive(expressions, scenario);
    const has = (profile: string) => {
      const active = other || /[($]/.test(profile) ? undefined : this.#activeProfiles();
      if (active) {
        this.get('spring.profiles.active', scenario);
        return active.includes(profile);
      }
      const [yes, no] = [`the profile ${profile} is active`, `the profile ${profile} is not active`];
      return scenario.holds({ variable: `profile ${profile} of ${this.module}`, value: 'active', yes, no });
    };
    const holds = (term: string) => (term.startsWith('!') ? !has(term.slice(1).trim()) : has(term));
    const isMet = (all: string) => all.split('&').every((term) => holds(term.trim()));
    return expressions.some((one) => (one.includes('(') ? has(one) : one.split(/[|,]/).some(isMet)));
  }

  get #files(): Layers {
    this.#layers ??= layersOf(this.module);
    return this.#layers;
  }

  /** In their order, of which the last wins. Undefined if the files leave them open. */
  #activeProfiles(): string[] | undefined {
    const listIn = (name: string) => {
      const own = this.#files.application.find((layer) => isUnconditional(layer) && layer.values.has(relaxed(name)));
      return (this.project.param(name) ?? own?.values.get(relaxed(name)))?.split(',').map((one) => one.trim());
    };
    const active = listIn('spring.profiles.active');
    if (!active) return undefined;
    const all = new Set<string>();
    const add = (profile: string) => {
      if (all.has(profile)) return;
      all.add(profile);
      for (const member of listIn(`spring.profiles.group.${profile}`) ?? []) add(member);
    };
    for (const profile of [...(listIn('spring.profiles.include') ?? []), ...active]) add(profile || 'default');
    return [...all].some((profile) => /[$@]/.test(profile)) ? undefined : [...all];
  }

  #find(name: string, fallback: string | undefined, scenario: Scenario): Found {
    const given = this.project.param(name);
    if (given !== undefined) return given;
    const own = () => this.#fromApplication(name, scenario);
    const hosts = this.around.hosts();
    const values = new Set(
      hosts.length > 0 ? hosts.map((host) => host.#fromApplication(name, scenario) ?? own()) : [own()],
    );
    const [value] = values;
    if (values.size > 1) return DISPUTED;
    if (value !== undefined) return value;

    const { application, others, maven } = this.#files;
    // A library may run in any application, through dependencies that are not followed.
    const isLibrary = application.length === 0 && hosts.length === 0;
    const elsewhere = isLibrary ? this.around.applications().flatMap((one) => one.#files.application) : [];
    const having = (layers: readonly Layer[]) => layers.filter((layer) => layer.values.has(relaxed(name)));
    const inline = having(this.around.inline);
    // Which other files are loaded is said in code. Maven fills in only a placeholder that has no fallback.
    const loose = [
      ...inline,
      ...having([...others, ...elsewhere]),
      ...(fallback === undefined ? having(maven).slice(0, 1) : []),
    ];
    const candidates = new Set(loose.map((layer) => layer.values.get(relaxed(name))));
    if (fallback !== undefined && inline.length === 0) candidates.add(fallback);
    return candidates.size > 1 ? DISPUTED : loose[0] && this.#use(loose[0], name, scenario);
  }

  #fromApplication(name: string, scenario: Scenario): string | undefined {
    const applies = ({ profile, platform }: Layer) => {
      if (profile !== undefined && (name.startsWith('spring.profiles.') || !this.isActive([profile], scenario)))
        return false;
      const [yes, no] = [`it runs on ${platform}`, `it does not run on ${platform}`];
      return !platform || scenario.holds({ variable: `platform of ${this.module}`, value: platform, yes, no });
    };
    const [first, ...rest] = this.#files.application.filter(
      (layer) => layer.values.has(relaxed(name)) && applies(layer),
    );
    const winner =
      first && rest.reduce((best, layer) => (this.#overrides(layer, best, scenario) ? layer : best), first);
    return winner && this.#use(winner, name, scenario);
  }

  /** Of two profiles' files, that of the one that is listed last. */
  #overrides({ fileProfile: one }: Layer, { fileProfile: other }: Layer, scenario: Scenario): boolean {
    if (one === undefined || other === undefined || one === other) return false;
    const active = this.#activeProfiles();
    if (active) return active.indexOf(one) > active.indexOf(other);
    const [yes, no] = [`the profile ${one} comes after ${other}`, `the profile ${one} comes before ${other}`];
    return scenario.holds({ variable: `order of ${one} and ${other} in ${this.module}`, value: 'after', yes, no });
  }

  #use({ source, values }: Layer, name: string, scenario: Scenario): string {
    const value = values.get(relaxed(name)) as string;
    const place = source.place(Math.max(0, source.text.indexOf(value)));
    this.project.record(source, 'properties');
    scenario.defaults.push({ name, value, place });
    if (source.name.endsWith('.properties') && /\P{ASCII}/u.test(value) && source.text.includes(value)) {
      const message = `Spring reads this file as ISO-8859-1, which may change the value of ${name}`;
      this.project.notes.push({ message, place, help: 'write each such letter as a \\u escape' });
    }
    return value;
  }
}

const isUnconditional = ({ profile, platform }: Layer) => profile === undefined && platform === undefined;

export const isTrueText = (text: Text | undefined) =>
  text !== undefined && showText(text).trim().toLowerCase() === 'true';
