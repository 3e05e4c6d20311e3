// SARIF 2.1.0, which code scanning takes.
import { jsonLines } from '../fields.js';
import { VERSION } from '../version.js';
import { type Annotation, annotationsOf } from './annotations.js';
import type { Report } from './report.js';

const RULES: Record<string, string> = {
  gap: 'A valid message has no consumer',
  overlap: 'Two consumers take one message',
  unreachable: 'A filter can match no valid message',
  placeholder: 'A filter depends on a value that is not filled in',
  unread: 'Something that may consume was not read',
  namesake: 'Two names may be one destination',
  undecided: 'What is required is neither proved nor refuted',
  test: 'A sample message does not reach the consumers that it should',
  'bad-input': 'A file or a filter cannot be read',
  note: 'A remark on how the files were read',
};

export function sarifReport(report: Report): string[] {
  const annotations = annotationsOf(report);
  const rules = Array.from(new Set(annotations.map(({ rule }) => rule)), (id) => ({
    id,
    shortDescription: { text: RULES[id] ?? `A filter has the warning ${id}` },
  }));
  const run = {
    tool: { driver: { name: 'message-selector', version: VERSION, rules } },
    invocations: [{ executionSuccessful: report.errors.length === 0 }],
    results: annotations.map(resultOf),
  };
  return jsonLines({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}

function resultOf({ rule, level, title, text, file, line }: Annotation) {
  const uri = file?.split('/').map(encodeURIComponent).join('/');
  const physicalLocation = { artifactLocation: { uri }, region: { startLine: line ?? 1 } };
  // `[text](target)` would be a link.
  const message = `${title}: ${text}`.replaceAll('](', '\\](');
  return {
    ruleId: rule,
    level,
    message: { text: message },
    locations: uri === undefined ? [] : [{ physicalLocation }],
  };
}
