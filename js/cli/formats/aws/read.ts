// Reads all that describes AWS. Files that others include or instantiate are read through those, and not again.
import type { Project } from '../../project/project.js';
import { lift } from '../../project/value.js';
import { Assemblies } from '../cloudformation/assembly.js';
import { Exports } from '../cloudformation/exports.js';
import { childTemplates } from '../cloudformation/nesting.js';
import { readResources } from '../cloudformation/resources.js';
import { Stack } from '../cloudformation/stack.js';
import { openService } from '../serverless/service.js';
import type { Sorted } from '../sorted.js';

export async function readAws(project: Project, sorted: Sorted): Promise<void> {
  const exports = new Exports();
  // Every stack must be known before any is read, as one may import from another.
  const readers: { file: string; read(): void }[] = [];
  for (const { source, root } of sorted.data('serverless')) {
    const read = project.attempt(source.name, () => openService(project, exports, source, root));
    if (read) readers.push({ file: source.name, read });
  }

  const templates = sorted.data('template');
  const assemblies = new Assemblies();
  const isChild = childTemplates(templates);
  const open = ({ source, root }: (typeof templates)[number]) => {
    if (project.hasRead(source.name)) return;
    project.attempt(source.name, () => {
      const environment = assemblies.environmentOf(source);
      project.record(source, 'CloudFormation');
      if (environment === 'stale' && !sorted.isNamed(source) && !source.name.endsWith('.nested.template.json')) {
        source.note(root, 'this template is not checked, as manifest.json has no stack for it');
        return;
      }
      const pseudo = environment === 'stale' ? undefined : environment;
      const stack = new Stack({ project, exports, template: lift(source, root), deployment: source.name, pseudo });
      readers.push({ file: source.name, read: () => readResources(stack) });
    });
  };
  for (const template of templates.filter(({ source }) => !isChild(source))) open(template);
  // What is left is a child of a file that could not be read, or of itself.
  for (const template of templates) open(template);
  for (const { file, read } of readers) project.attempt(file, read);

  if (sorted.sources('terraform').length + sorted.data('plan').length > 0) {
    await (await import('../terraform/read.js')).readTerraform(project, sorted);
  }
}
