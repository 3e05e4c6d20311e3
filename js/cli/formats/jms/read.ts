// Reads all that describes JMS consumers.
import { localName, type XmlElement } from '../../input/xml.js';
import type { Project } from '../../project/project.js';
import type { Parsed, Sorted } from '../sorted.js';
import { readBeans } from './beans.js';
import { readBroker, systemProperties } from './broker.js';
import { readDescriptor } from './descriptors.js';
import { Factories } from './factories.js';
import { Listeners } from './listeners.js';
import { Modules } from './modules.js';
import { readSpring } from './spring.js';

export async function readJms(project: Project, sorted: Sorted): Promise<void> {
  const modules = new Modules(project, sorted.found);
  const [listeners, factories] = [new Listeners(project, modules), new Factories()];
  modules.inline.push(...sorted.xml('wildfly').map(systemProperties));
  readSpring(listeners, sorted.xml('spring'), factories);

  const hasJava = sorted.sources('java').length > 0;
  const annotated = hasJava ? await (await import('./java.js')).readJava(listeners, sorted, factories) : [];
  const descriptors = sorted.xml('ejb').flatMap(({ source, root }) => {
    project.record(source, 'EJB descriptor');
    return project.attempt(source.name, () => readDescriptor(source, root)) ?? [];
  });
  readBeans(listeners, descriptors, annotated);

  // A part that a whole configuration includes is read with that.
  const isPart = ({ root }: Parsed<XmlElement>) => Number(localName(root) !== 'configuration');
  for (const { source, root } of sorted.xml('artemis').toSorted((a, b) => isPart(a) - isPart(b))) {
    if (!project.hasRead(source.name))
      project.attempt(source.name, () => readBroker(listeners, source, root, 'Artemis'));
  }
  for (const { source, root } of sorted.xml('wildfly')) {
    project.attempt(source.name, () => readBroker(listeners, source, root, 'WildFly'));
  }
}
