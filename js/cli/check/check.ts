// `check`: proves coverage and exclusivity for each destination in the files, or shows what breaks them.
import { type Args, readArgs, usageError } from '../args.js';
import { type Property, REQUIRE_TAKES, requirementsIn } from '../config/requirements.js';
import { formatOf, printReport } from '../report/print.js';
import { runTestFiles } from '../test/run.js';
import { analyse, type Result } from './analyse.js';
import { compileAll } from './compile.js';
import { plan } from './plan.js';
import { configOf, paramsOf, survey } from './survey.js';

const OPTIONS = ['schema', 'event-schema', 'require', 'destination', 'param', 'config', 'format'];

export async function run(argv: string[]): Promise<number> {
  const args = readArgs('check', argv, ['json', 'where'], OPTIONS);
  const flags = { schema: args.one('schema'), eventSchema: args.one('event-schema'), required: requirements(args) };
  const [wanted, format] = [args.one('destination'), formatOf('check', args)];
  const request = {
    paths: args.words,
    params: paramsOf('check', args),
    isWhere: args.has('where'),
    ownFiles: [flags.schema, flags.eventSchema],
  };

  return printReport(format, async () => {
    const config = configOf(args, args.words);
    if (args.words.length === 0 && !config) throw usageError('check', 'check needs a file of selectors, or a folder');
    const found = await survey(config, request);
    const { project } = found;
    const planned = await plan(found, flags, wanted);
    const compiled = compileAll(
      project,
      planned.map(({ destination }) => destination),
    );
    const runsTests = config && found.isWhole && wanted === undefined && project.errors.length === 0;
    const tests = runsTests ? await runTestFiles(config.tests, config, request, found) : [];
    if (project.errors.length > 0) return { project };

    const results = planned.map(({ destination, messages, required }) =>
      analyse(destination, compiled, messages, required),
    );
    if (flags.eventSchema !== undefined && !results.some(readsEvent)) {
      const help = 'to read a map of selectors as conditions on nested JSON, add --where';
      project.notes.push({ message: 'no selector reads an event or a body, so --event-schema is not used', help });
    }
    return { project, results, tests };
  });
}

const readsEvent = ({ paths }: Result) => paths.length > 0;

function requirements(args: Args): Property[] | undefined {
  const values = args.all('require');
  if (values.length === 0) return undefined;
  const required = requirementsIn(values);
  if (!required) throw usageError('check', `--require ${REQUIRE_TAKES}, not \`${values.join(',')}\``);
  return required;
}
