// What --help prints.

const SYNTAXES = `  --where        SELECTOR has paths into nested JSON, ANY, ILIKE and TIMESTAMP
  --sns          SELECTOR is an SNS filter policy, and the JSON holds attributes
  --sns-body     SELECTOR is an SNS filter policy, and the JSON is the body
  --eventbridge  SELECTOR is an EventBridge event pattern
  --pubsub       SELECTOR is a Pub/Sub filter, and the JSON holds attributes
  --amqp         SELECTOR is the arguments of a RabbitMQ headers binding
  --topic P      SELECTOR is a topic pattern, and P is amqp, mqtt or nats
  --topic-header NAME  the member that holds the topic, if it is not "topic"`;

const PROJECT = `  --param NAME=VALUE  fills in a parameter, a variable or a placeholder
  --config FILE       the configuration, if it is not message-selector.yaml
  --where             the selectors of a map are conditions on nested JSON
  --format F          text, json, github (annotations) or sarif
  --json              the same as --format json`;

export const HELP = {
  all: `Check and try out JMS selectors, conditions on nested JSON, topic patterns, and
the filters of SNS, EventBridge, Pub/Sub and RabbitMQ.

Usage:
  message-selector check PATH...           find messages that no consumer takes,
                                           or that two take
  message-selector test TESTS [PATH...]    check who gets each sample message
  message-selector filter SELECTOR FILE... print the JSON Lines that match
  message-selector explain SELECTOR JSON   show why a message matches or not
  message-selector translate SELECTOR --to SYNTAX
                                           write it in another syntax, or as SQL
  message-selector compare BEFORE AFTER    find a message that only one matches

Examples:
  message-selector check . --schema orders.schema.json
  message-selector filter "orderCost >= 1000" events.jsonl
  message-selector explain "region = 'EU'" '{"Region":"EU"}'

Exit codes: 0 fine, 1 findings or undecided, 2 bad input.
Add --help to a command for its options. --version prints the version.
`,

  check: `Usage: message-selector check [PATH...] [options]

For each queue, topic, bus or exchange, proves that every message has a consumer
(coverage) and that none has two (exclusivity), or shows a message that fails.

A PATH is a file, a folder to search, or - for standard input. It reads:
  AWS       CloudFormation, SAM, cdk.out, serverless.yml, Terraform and its plan
  JMS       Java annotations, ejb-jar.xml and vendors' descriptors, Spring XML,
            Artemis's broker.xml
  RabbitMQ  exported definitions
  and a JSON or YAML map of names to selectors.
What it cannot read or resolve is named, and leaves the verdict undecided.

Options:
  --schema FILE       a JSON Schema for the headers of valid messages; without
                      one, any header may be absent or of any type
  --event-schema FILE a JSON Schema for the event or body, at every depth
  --require LIST      what must hold: coverage, exclusivity, both or none. By
                      default a JMS queue or a map needs both, and a topic, a
                      bus or an exchange needs neither
  --destination NAME  check only this one
${PROJECT}

Examples:
  message-selector check . --format github
  message-selector check ejb-jar.xml --schema orders.schema.json
  message-selector check infra --param stage=prod --require coverage
  message-selector check routes.yaml --where --event-schema event.schema.json

Exit codes: 0 fine, 1 findings or undecided, 2 bad input.
A selector that can match nothing always fails.
`,

  test: `Usage: message-selector test [TESTS] [PATH...] [options]

Checks that each sample message goes to the consumers listed with it, and to no
others. The filters are read from each PATH as by check, or else from the
working folder. TESTS is a YAML or JSON file, unless the configuration names it:

  tests:
    - name: a large order is reviewed
      destination: orders
      headers: { region: EU, total: 5000 }    # or event: { ... }
      consumers: [billing, review]

Options:
${PROJECT}

Examples:
  message-selector test routing.test.yaml
  message-selector test routing.test.yaml template.yaml --param Stage=prod

Exit codes: 0 all pass, 1 some fail or are undecided, 2 bad input.
`,

  filter: `Usage: message-selector filter SELECTOR [FILE...] [options]

Prints, unchanged, the lines that match. Each line is a JSON object. A FILE may
be packed with gzip. Without one, or with -, it reads standard input.

Options:
  --count        print only how many lines pass
  --invert       pass the lines that do not match
${SYNTAXES}

Examples:
  message-selector filter "region = 'EU' AND orderCost >= 1000" events.jsonl
  message-selector filter --where "'bug' IN issue.labels[*].name" logs/*.gz
  message-selector filter --sns '{"region":["EU"]}' events.jsonl --count
  message-selector filter --topic mqtt 'home/+/oven/#' events.jsonl
  tail -f events.jsonl | message-selector filter --amqp '{"flagged":true}'

Exit codes: 0 fine, even if nothing matches; 2 bad input. A bad line is named on
standard error, and the rest go on.
`,

  explain: `Usage: message-selector explain SELECTOR JSON [options]

Shows each clause's result for one message, and the reason for each miss.
JSON is an object, a file that holds one, or - for standard input.

Options:
  --headers H    the headers, given in the same way; JSON is then the body
${SYNTAXES}

Examples:
  message-selector explain "orderCost >= 1000" '{"orderCost":"1200"}'
  message-selector explain --sns-body '{"risk":{"level":["high"]}}' body.json

Exit codes: 0 fine, even if the message does not match; 2 bad input.
`,

  translate: `Usage: message-selector translate SELECTOR --to TARGET [options]

Prints the selector in another syntax, and on standard error whether the two are
proved to match the same messages. For a database it prints a condition on one
JSON column, and then its parameters.

Options:
  --to TARGET    jms, where, sns, sns-body, eventbridge, pubsub or amqp;
                 or postgres or sqlite
  --schema FILE  a JSON Schema of the headers or the event that SELECTOR reads
  --under PATH   where in the event the headers are to be found, as in "detail"
  --column NAME  for a database: the column, if it is not "event"
  --json         print the result as JSON
${SYNTAXES}

Examples:
  message-selector translate "region IN ('EU', 'UK')" --to sns --schema s.json
  message-selector translate "total > 100" --to eventbridge --under detail
  message-selector translate --eventbridge '{"source":["shop"]}' --to postgres

Exit codes: 0 equivalent, or SQL; 1 different or undecided; 2 bad input, or
something that the target cannot say.
`,

  compare: `Usage: message-selector compare BEFORE AFTER [options]

Proves that two selectors match the same messages, or shows one that is lost or
gained. Each is a JMS selector, unless an option says otherwise.

Options:
  --before SYNTAX     jms, where, sns, sns-body, eventbridge, pubsub, amqp,
  --after SYNTAX      amqp-topic, mqtt-topic or nats-topic
  --schema FILE       a JSON Schema for the headers of valid messages
  --event-schema FILE a JSON Schema for the event or body
  --json              print the result as JSON

To name one syntax for both, where each is a SELECTOR:
${SYNTAXES}

Examples:
  message-selector compare "total >= 100" "total > 100"
  message-selector compare "region = 'EU'" '{"region":["EU"]}' --after sns

Exit codes: 0 equivalent; 1 anything else; 2 bad input.
`,
};
