// Tells the kinds of file apart. A file that was named is always parsed; one that was found, only if it looks the part.
import { basename, extname } from 'node:path';
import { isConfigName } from '../config/config.js';
import { readData } from '../input/data.js';
import type { Source } from '../input/source.js';
import { elements, localName, readXml, type XmlElement } from '../input/xml.js';
import { BadInput } from '../problem.js';
import { at, describeNode, type Mapping, type Node, textOf } from '../shared/tree.js';
import { looksLikeMap } from './map.js';

export type DataKind = 'template' | 'serverless' | 'plan' | 'definitions' | 'map';
export type XmlKind = 'ejb' | 'spring' | 'artemis' | 'wildfly';

export type Identified =
  | { readonly kind: DataKind; readonly source: Source; readonly root: Mapping }
  | { readonly kind: XmlKind; readonly source: Source; readonly root: XmlElement }
  | { readonly kind: 'java' | 'terraform' | 'tfvars'; readonly source: Source }
  | { readonly kind: 'other'; readonly source: Source; readonly why: string; readonly help?: string };

const KINDS = '`message-selector check --help` lists the kinds of file that are read';

/** Languages that are not read. Their files are still searched for signs of a consumer. */
const LANGUAGES: Record<string, string> = {
  '.kt': 'Kotlin',
  '.groovy': 'Groovy',
  '.scala': 'Scala',
  '.ts': 'TypeScript',
  '.mts': 'TypeScript',
  '.js': 'JavaScript',
  '.mjs': 'JavaScript',
  '.cjs': 'JavaScript',
  '.py': 'Python',
  '.go': 'Go',
  '.cs': 'C#',
  '.rb': 'Ruby',
  '.sh': 'a shell script',
  '.bicep': 'Bicep',
  '.hcl': 'HCL that is not Terraform',
  '.md': 'Markdown',
  '.properties': 'a properties file',
  '.toml': 'TOML',
};

export const isWorthOpening = (path: string) =>
  /\.(json|ya?ml|template|xml|java|tf|tofu|kt|groovy|scala|[cm]?[jt]s|py|go|cs|rb|sh|tftpl|tpl|j2|properties|cfn?|sam|toml|hcl)$/i.test(
    path,
  );

const DATA_SIGNS = /AWSTemplateFormatVersion|"planned_values"|"root_module"|"rabbit(mq)?_version"/;
const XML_SIGNS = /ejb-jar|message-driven|schema\/jms|\bjms[:-]|ListenerContainer|JmsListener|urn:activemq|messaging-/;
const LARGEST_MAP = 2 ** 20;

export function identify(source: Source, isNamed: boolean): Identified {
  const { name, text } = source;
  const extension = extname(name).toLowerCase();
  const other = (why: string) => ({ kind: 'other', source, why, help: KINDS }) as const;
  if (extension === '.java') return { kind: 'java', source };
  if (extension === '.tf' || extension === '.tofu') return { kind: 'terraform', source };
  if (/\.tfvars(\.json)?$/i.test(name)) return { kind: 'tfvars', source };
  if (Object.hasOwn(LANGUAGES, extension)) return other(`it is ${LANGUAGES[extension]}, which is not read`);
  if (text.trimStart().startsWith('<')) return isNamed || XML_SIGNS.test(text) ? identifyXml(source) : other('');

  const isData = /^\.(json|ya?ml)$/.test(extension);
  if (isNamed && !isData && /^(package|import) [\w. *]+;/m.test(text)) return { kind: 'java', source };
  if (isNamed && !isData && /^(resource|module|variable|locals) +["{]/m.test(text))
    return { kind: 'terraform', source };
  if (isNamed) return identifyData(source, readData(source), true);
  if ((!isData && !/^\.(template|cfn?|sam)$/.test(extension)) || isConfigName(basename(name))) return other('');

  const isServerless = /^serverless\.(ya?ml|json)$/i.test(basename(name));
  const isDefinitions = /"bindings"\s*:\s*\[/.test(text) && text.includes('"destination_type"');
  if (isServerless || isDefinitions || hasDataSigns(text)) return identifyData(source, readData(source), false);
  return text.length > LARGEST_MAP ? other('') : identifyData(source, readIfValid(source), false);
}

function hasDataSigns(text: string): boolean {
  const resources = text.search(/^[ \t]*"?Resources"?[ \t]*:|[{,]"Resources":/m);
  return (resources >= 0 && text.includes('AWS::', resources)) || DATA_SIGNS.test(text);
}

/** A project has many files that only look like YAML or JSON, such as Helm's templates. */
function readIfValid(source: Source): Node | undefined {
  try {
    return readData(source);
  } catch (error) {
    if (error instanceof BadInput) return undefined;
    throw error;
  }
}

const DESCRIPTORS = ['ejb-jar', 'jboss', 'weblogic-ejb-jar', 'glassfish-ejb-jar', 'sun-ejb-jar', 'payara-ejb-jar'];

function identifyXml(source: Source): Identified {
  const root = readXml(source);
  const name = localName(root);
  if (DESCRIPTORS.includes(name) || elements(root, 'enterprise-beans', 'message-driven').length > 0) {
    return { kind: 'ejb', source, root };
  }
  if (name === 'beans' || name === 'blueprint') return { kind: 'spring', source, root };
  const isBroker = elements(root, 'core').length > 0 || ['core', 'addresses', 'diverts'].includes(name);
  if (isBroker) return { kind: 'artemis', source, root };
  if (/urn:jboss:(domain:)?messaging/.test(source.text)) return { kind: 'wildfly', source, root };
  return { kind: 'other', source, why: `the root element is <${root.name}>`, help: KINDS };
}

function identifyData(source: Source, root: Node | undefined, isNamed: boolean): Identified {
  const other = (why: string, help = KINDS) => ({ kind: 'other', source, why, help }) as const;
  if (root?.kind !== 'map') return other(`it is ${root ? describeNode(root) : 'empty'}`);
  const isList = (key: string) => at(root, key)?.kind === 'list';
  const kind = (kind: DataKind) => ({ kind, source, root });

  if (at(root, 'Resources')?.kind === 'map' || at(root, 'AWSTemplateFormatVersion')) return kind('template');
  if (at(root, 'service') && at(root, 'provider')?.kind === 'map') return kind('serverless');
  if (at(root, 'service') && at(root, 'provider') && /serverless/i.test(basename(source.name)))
    return kind('serverless');
  if (at(root, 'format_version') && (at(root, 'planned_values') ?? at(root, 'values'))) return kind('plan');
  const isOfRabbit = isNamed || /"destination_type"|rabbit(mq)?_version|"auto_delete"/.test(source.text);
  if (isOfRabbit && ['bindings', 'exchanges', 'queues', 'vhosts'].some(isList)) return kind('definitions');
  if (at(root, 'properties')?.kind === 'map' || /json-schema\.org/.test(textOf(at(root, '$schema')) ?? '')) {
    return other('it is a JSON Schema', 'give a schema after --schema');
  }
  if (isList('tests')) return other('it lists tests', 'run it with `message-selector test`');
  if (root.entries.size === 0) return other('it is an empty map');
  const values = Array.from(root.entries.values(), ({ value }) => value);
  if (values.every(({ kind }) => kind !== 'scalar')) return other('none of its values is selector text');
  // Beside its templates the CDK leaves files with a version and some maps.
  const isOfCdk = at(root, 'version') && ['artifacts', 'tree', 'files', 'dockerImages'].some((key) => at(root, key));
  if (isOfCdk && values.some(({ kind }) => kind === 'map')) return other("it is one of the CDK's own files");
  return isNamed || looksLikeMap(root) ? kind('map') : other('');
}
