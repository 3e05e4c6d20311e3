// Files that are dropped or chosen. They are read in the page, and go nowhere.
import { type Signal, signal } from '@preact/signals';
import { NotText } from '../../../js/cli/shared/decode';
import { decodeFile } from '../messages/decode';
import { complain, replaceWithUndo } from '../model/notice';
import { messagesText, schemaTexts, shownSchema, showsSchemas } from '../model/store';
import { plural } from '../model/words';

const LARGEST_FILE = 16 * 2 ** 20;

export const isDragging = signal(false);

/** Replaces the text with that of the files, one after another. */
export async function loadFiles(files: File[], target: Signal<string>): Promise<void> {
  if (files.length === 0) return;
  let name = files.length === 1 ? (files[0] as File).name : plural(files.length, 'file');
  const all = name;
  const refuse = (why: string) => complain(`Could not read ${name}: ${why}.`);
  if (files.reduce((sum, { size }) => sum + size, 0) > LARGEST_FILE) {
    return refuse(`the limit is ${LARGEST_FILE / 2 ** 20} MiB`);
  }
  try {
    const decoded = [];
    for (const file of files) {
      name = file.name;
      decoded.push(decodeFile(new Uint8Array(await file.arrayBuffer())));
    }
    const guessed = decoded.find((file) => file.guessed)?.guessed;
    const text = decoded.map((file) => file.text).join('\n');
    replaceWithUndo(target, text, `Read ${all}${guessed ? ` as ${guessed}, since it is not UTF-8` : ''}.`);
  } catch (error) {
    if (!(error instanceof NotText || error instanceof DOMException)) throw error;
    refuse(error instanceof NotText ? error.message : 'it is a folder, or has moved');
  }
}

/** A file dropped anywhere goes to the text on show. In the capture phase, so that no editor inserts it as well. */
export function acceptDrops(): void {
  const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
    addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      },
      { capture: true },
    );
  on('dragover', () => {
    isDragging.value = true;
  });
  on('dragleave', ({ relatedTarget }) => {
    if (!relatedTarget) isDragging.value = false;
  });
  on('drop', ({ dataTransfer }) => {
    isDragging.value = false;
    loadFiles([...(dataTransfer?.files ?? [])], showsSchemas.value ? schemaTexts[shownSchema.value] : messagesText);
  });
}
