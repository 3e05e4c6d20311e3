import { name, version } from '../../../package.json';
import {
  channelSettings,
  entries,
  messages,
  readSchemas,
  schemas,
  showsSchemas,
  translationSettings,
  validEntries,
  view,
} from '../model/store';
import { formatCount, plural } from '../model/words';
import { VIEW_TITLES } from '../model/workspace';
import { CopyDialog } from '../ui/copy-dialog';
import { MOST_MESSAGES, writeProgram } from './program';

const TARBALL = `${name}-${version}.tgz`;

function leftOut(): string | undefined {
  const broken = entries.value.length - validEntries.value.length;
  const { samples, problems } = messages.value;
  const hasBadSchema = Object.values(readSchemas).some(({ value }) => value.problems.length > 0);
  const ofMessages = [
    problems.length > 0 && 'the messages that could not be read',
    samples.length > MOST_MESSAGES &&
      `all but the first ${MOST_MESSAGES} of the ${formatCount(samples.length)} messages`,
  ];
  const gaps = [
    broken > 0 && `${plural(broken, 'selector')} with an error`,
    ...(showsSchemas.value ? [hasBadSchema && 'the schema that has an error'] : ofMessages),
  ].filter(Boolean);
  return gaps.length > 0 ? `Left out: ${gaps.join(', and ')}.` : undefined;
}

export function CodeDialog({ onClose }: { onClose: () => void }) {
  const program = writeProgram(view.value, {
    selectors: validEntries.value,
    samples: messages.value.samples,
    schemas: schemas.value,
    channel: channelSettings.value,
    translation: translationSettings.value,
  });
  return (
    <CopyDialog
      title={`The ${VIEW_TITLES[view.value]} view as a program`}
      text={program}
      warning={leftOut()}
      isCode
      onClose={onClose}
    >
      <ol class="steps muted">
        <li>
          In a clone of {name}, run <kbd>npm pack</kbd>.
        </li>
        <li>
          Put the <code>{TARBALL}</code> that it makes in a new folder, and save this there as <code>main.mjs</code>.
        </li>
        <li>
          In that folder, run <kbd>npm init -y</kbd>, <kbd>npm install ./{TARBALL}</kbd> and <kbd>node main.mjs</kbd>.
        </li>
      </ol>
    </CopyDialog>
  );
}
