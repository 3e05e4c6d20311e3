// Workflow commands, which GitHub Actions shows on the lines of a pull request.
import type { Line } from '../terminal.js';
import { annotationsOf } from './annotations.js';
import type { Report } from './report.js';
import { summary } from './text.js';

const escaped = (text: string, special: RegExp) => text.replace(special, encodeURIComponent);

/** Every line that quotes a file is one escaped command, so no file can issue a command of its own. */
export function githubCommands(report: Report): Line[] {
  const commands = annotationsOf(report).map(({ level, file, line, title, text }) => {
    const properties = Object.entries({ file, line, title })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
    return `::${level === 'note' ? 'notice' : level} ${properties.join(',')}::${escaped(text, /[%\r\n]/g)}`;
  });
  return [...commands, ...summary(report)];
}
