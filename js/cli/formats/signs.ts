// Signs of a consumer in a file that is not understood. Such a file leaves the verdicts undecided.
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Span } from 'message-selector';
import type { Source } from '../input/source.js';
import type { Problem } from '../problem.js';
import { AWS, type Stray, type System } from '../project/model.js';
import type { Project } from '../project/project.js';

/** A filter's key with a typo in it, which must not pass for a consumer that has no filter. */
export const isMisspeltFilter = (key: string, rightKeys: readonly string[]) =>
  /^\W*(filter|(event.?)?pat+ern)/i.test(key) && !rightKeys.includes(key);

interface Sign {
  readonly pattern: RegExp;
  readonly systems: readonly System[];
}

const oneOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

/** Code and configuration that consumes from JMS in other ways than the annotations and descriptors that are read. */
const JMS_IN_CODE = oneOf(
  /\bcreate(Consumer|Receiver|Subscriber|Durable(Subscriber|Consumer)|Shared(Durable)?Consumer)\s*\(/,
  /\b(receiveSelected|receiveSelectedAndConvert|receiveAndConvert|setMessageSelector)\s*\(/,
  /[jJ]ms\w{0,40}\s*\.\s*receive\s*\(/,
  /\bnew\s+(\w*MessageListenerContainer|\w*JmsListenerEndpoint)\b/,
  /\bJms\.(messageDrivenChannelAdapter|inboundAdapter|inboundGateway)\b/,
  /\bfromF?\s*\(\s*"(s?jms2?|activemq|amqp):/,
);
export const CAMEL_URI = /^(s?jms2?|activemq|amqp):/;

const SIGNS: readonly Sign[] = [
  { pattern: /@(\w+\.){0,8}(JmsListener|MessageDriven)\b/, systems: ['jms'] },
  { pattern: /^(address|divert|bridge)Configurations\./m, systems: ['jms'] },
  { pattern: /<(\w+:)?from\s+uri="(s?jms2?|activemq|amqp):|<jms:(listener|inbound-endpoint)\b/, systems: ['jms'] },
  { pattern: /<(jmsActivationSpec|jca-adapter|(\w+:)?message-driven)\b/, systems: ['jms'] },
  { pattern: /\bconnector["']?\s*:\s*["']?smallrye-jms/, systems: ['jms'] },
  {
    pattern: oneOf(
      /AWS::SNS::Subscription|aws_sns_topic_subscription|\baws sns subscribe\b/,
      /\bSubscribeCommand\b|\bsns\w*\.subscribe\(|\bTopicSubscription\b|\bsns\.(services\.k8s\.aws|aws\.\w+\.io)/,
    ),
    systems: ['sns'],
  },
  {
    pattern: /AWS::Events::Rule|aws_cloudwatch_event_rule|\baws events put-rule\b|\bPutRuleCommand\b|\.put_rule\(/,
    systems: ['eventbridge'],
  },
  {
    pattern: /AWS::Lambda::EventSourceMapping|aws_lambda_event_source_mapping|create[-_]event[-_]source[-_]mapping/,
    systems: ['lambda'],
  },
  {
    pattern: /\b(bindQueue|queueBind|queue_bind|QueueBind)\s*\(|@QueueBinding\b|BindingBuilder\.bind/,
    systems: ['rabbitmq'],
  },
];

/** Files that stand for a whole application, written as a program. */
const PROGRAMS: readonly [RegExp, string, string][] = [
  [
    /^serverless\.[cm]?[jt]s$/,
    'a Serverless service',
    'run `serverless package`, and check the template that it writes',
  ],
  [/^Pulumi\.yaml$/, 'a Pulumi program', ''],
  [/^sst\.config\.[jt]s$/, 'an SST app', ''],
  [/\.tf\.json$/, "Terraform's JSON syntax", 'check its plan, from `terraform show -json`'],
  [/^cdktf\.json$/, 'a CDK for Terraform app', 'check its plan, from `terraform show -json`'],
];

const isTest = (path: string) => /[._-](test|spec)\.\w+$|(^|[\\/])(test_[^\\/]*|__tests__[\\/].*)$/.test(path);

function strayAt(source: Source, match: RegExpExecArray, systems: readonly System[], offset = 0): Stray {
  const message = `\`${match[0].replace(/\s+/g, ' ')}\` may make a consumer, and is not read here`;
  return { subject: subjectOf(source), systems, place: source.place(offset + match.index), message };
}

/** Its path, as it would be written in the configuration on any system. */
export const subjectOf = ({ name }: Source) => name.replaceAll(sep, '/');

export function straysIn(source: Source, region?: Span): Stray[] {
  const [name, text] = [source.name, source.text.slice(region?.start, region?.end)];
  const program = PROGRAMS.find(([pattern]) => pattern.test(basename(name)));
  if (program) {
    const [, what, help] = program;
    const message = `this is ${what}, which is not read`;
    return [{ subject: subjectOf(source), systems: AWS, place: { file: name }, message, help: help || undefined }];
  }
  const isOfCdk = /^(tree|manifest)\.json$/.test(basename(name)) && /"(constructInfo|artifacts)"/.test(text);
  if (isOfCdk || isTest(name) || /\.md$/i.test(name)) return [];
  const inCode = /jms|\bcamel\b/i.test(text) ? [JMS_IN_CODE] : [];
  return [...inCode.map((pattern): Sign => ({ pattern, systems: ['jms'] })), ...SIGNS].flatMap(
    ({ pattern, systems }) => {
      const match = pattern.exec(text);
      return match ? [strayAt(source, match, systems, region?.start)] : [];
    },
  );
}

/** Files with the values that a deployment gives. */
const VALUES: readonly [RegExp, RegExp][] = [
  [/^samconfig\.(toml|ya?ml)$/, /parameter_overrides/],
  [/^terragrunt\.hcl$/, /\binputs\b/],
  [/^serverless-compose\.ya?ml$/, /\bparams\b/],
];

export function unusedValuesIn(source: Source): Problem[] {
  const match = VALUES.find(([name]) => name.test(basename(source.name)))?.[1].exec(source.text);
  const help = 'give them with --param, or under `params` in the configuration';
  return match ? [{ message: 'these values are not used', place: source.place(match.index), help }] : [];
}

export const isCdkApp = ({ name, text }: Source) => basename(name) === 'cdk.json' && /"app"\s*:/.test(text);

/** A CDK app is read through the templates that it writes. */
export function cdkStray(project: Project, app: Source): Stray[] {
  const output = join(dirname(app.name), /"output"\s*:\s*"([^"]+)"/.exec(app.text)?.[1] ?? 'cdk.out');
  if ([...project.files.keys()].some(({ name }) => resolve(name).startsWith(resolve(output) + sep))) return [];
  const [message, help] = [
    'this is a CDK app, whose templates were not read',
    `run \`cdk synth\`, and name ${output} too`,
  ];
  return [{ subject: subjectOf(app), systems: AWS, place: { file: app.name }, message, help }];
}
