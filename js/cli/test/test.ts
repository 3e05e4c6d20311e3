// `test`: checks that sample messages reach the consumers that they should, and no others.
import { readArgs, usageError } from '../args.js';
import { configOf, paramsOf, survey } from '../check/survey.js';
import { formatOf, printReport } from '../report/print.js';
import { readTestFile } from './file.js';
import { runTestFiles, runTests } from './run.js';

export async function run(argv: string[]): Promise<number> {
  const args = readArgs('test', argv, ['json', 'where'], ['param', 'config', 'format']);
  const [path, ...paths] = args.words;
  const [format, params] = [formatOf('test', args), paramsOf('test', args)];

  return printReport(format, async () => {
    const config = configOf(args, paths);
    const request = {
      paths: paths.length > 0 || config ? paths : ['.'],
      params,
      isWhere: args.has('where'),
      ownFiles: [path],
    };
    if (path === undefined) {
      if (!config?.tests.length) throw usageError('test', 'test needs a file of tests');
      const found = await survey(config, request);
      return { project: found.project, tests: await runTestFiles(config.tests, config, request, found) };
    }
    const file = await readTestFile(path);
    const found = await survey(config, { ...request, params: new Map([...file.params, ...params]) });
    return { project: found.project, tests: runTests(file, found) };
  });
}
