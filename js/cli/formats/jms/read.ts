// Reads all that describes JMS consumers.
import { localName } from '../../input/xml.js';
import type { Project } from '../../project/project.js';
import type { Sorted } from '../sorted.js';
import { readBeans } from './beans.js';
import { readBroker } from './broker.js';
import { readDescriptor } from './descriptors.js';
import type { Factories } from './java.js';
import { Listeners } from './listeners.js';
import { readSpring } from './spring.js';

export async function readJms(project: Project, sorted: Sorted): Promise<void> {
  const listeners = new Listeners(project);
  const factories: Factories = new Map();
  readSpring(listeners, sorted.xml('spring'), factories);

  const sources = sorted.sources('java');
  const isNamed = (source: (typeof sources)[number]) => sorted.isNamed(source);
  const annotated =
    sources.length > 0 ? await (await import('./java.js')).readJava(listeners, sources, isNamed, factories) : [];
  const descriptors = sorted.xml('ejb').flatMap(({ source, root }) => {
    project.record(source, 'EJB descriptor');
    return project.attempt(source.name, () => readDescriptor(source, root)) ?? [];
  });
  readBeans(listeners, descriptors, annotated);

  // A part that a whole configuration includes is read with that.
  const isPart = ({ root }: { root: Parameters<typeof localName>[0] }) => Number(localName(root) !== 'configuration');
  for (const { source, root } of sorted.xml('artemis').toSorted((a, b) => isPart(a) - isPart(b))) {
    if (!project.hasRead(source.name))
      project.attempt(source.name, () => readBroker(listeners, source, root, 'Artemis'));
  }
  for (const { source, root } of sorted.xml('wildfly')) {
    project.attempt(source.name, () => readBroker(listeners, source, root, 'WildFly'));
  }
}
