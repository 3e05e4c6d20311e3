// Java annotations, descriptors, Spring XML and brokers' own files.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { brief, descriptor, found, messagesOf, parcels } from './support.js';

const LIGHT = "service IN ('economy', 'express')";
const HEAVY = "service = 'freight'";
const listener = (method, destination, selector) =>
  `@JmsListener(destination = ${destination}, selector = ${selector}) void ${method}() {}\n`;
const type = (name, body, head = '') =>
  `package shop;\nimport org.springframework.jms.annotation.*;\n${head}\nclass ${name} {\n${body}}\n`;
const MAIN = 'src/main/java/shop';
const COVERED = type(
  'Routes',
  listener('van', '"parcels"', `"${LIGHT}"`) + listener('lorry', '"parcels"', `"${HEAVY}"`),
);

const driven = (name, properties) => {
  const list = Object.entries(properties).map(
    ([key, value]) => `@ActivationConfigProperty(propertyName = "${key}", propertyValue = "${value}")`,
  );
  return `package shop;\n@MessageDriven(activationConfig = {${list.join(',\n')}})\npublic class ${name} implements MessageListener {}`;
};

describe('Java', { concurrency: 2 }, () => {
  test('constants from anywhere, joined strings and text blocks', async () => {
    const result = await parcels({
      [`${MAIN}/Routes.java`]: type(
        'Routes extends Base',
        `static final String OWN = KEY + " = " + '\\'' + Names.Inner.ECONOMY + "'";\n` +
          listener('bike', 'Names.QUEUE', 'OWN') +
          listener('van', 'QUEUE', `"""\n    service \\\n    = 'express' AND\\s""" + (1 + 2) + " = " + THREE`) +
          listener('lorry', 'shop.names.Names.QUEUE', `"service = '\\u0066reight'"`),
        'import shop.names.Names;\nimport static shop.names.Names.*;',
      ),
      [`${MAIN}/Base.java`]: type('Base', 'static final String KEY = "service"; static final long THREE = 3L;'),
      [`${MAIN}/names/Names.java`]:
        'package shop.names; public interface Names { String QUEUE = "par" + "cels"; class Inner { static final String ECONOMY = "economy"; } }',
    });
    assert.deepEqual(brief(result), ['queue parcels: Routes.bike,Routes.van,Routes.lorry: proved proved']);
  });

  test("placeholders come from Spring's files, from the pom, from their fallback, or from --param", async () => {
    const files = {
      'pom.xml': '<project><properties><heavy>freight</heavy></properties></project>',
      'src/main/resources/application.yml': 'app:\n  queue-name: parcels\n  heavy: @heavy@\n',
      [`${MAIN}/Routes.java`]: type(
        'Routes',
        listener('van', `"\${app.queueName}"`, `"\${light:${LIGHT}}"`) +
          listener('lorry', '"parcels"', `"service = '\${app.heavy}'"`),
      ),
    };
    assert.deepEqual(brief(await parcels(files)), ['queue parcels: Routes.van,Routes.lorry: proved proved']);
    assert.match(brief(await parcels(files, '--param', 'app.heavy=express'))[0], /refuted refuted$/);
  });

  test('a placeholder that is only in the name is no obstacle', async () => {
    const result = await parcels({ 'Routes.java': COVERED.replaceAll('"parcels"', `"\${queue}"`) });
    assert.deepEqual([result.code, brief(result)], [0, [`queue \${queue}: Routes.van,Routes.lorry: proved proved`]]);
  });

  test('profiles are checked both ways', async () => {
    const files = {
      'Van.java': type('Van', listener('m', '"parcels"', `"${LIGHT}"`)),
      'Real.java': type('Real', listener('m', '"parcels"', `"${HEAVY}"`), '@Profile("prod")'),
      'Fake.java': type('Fake', listener('m', '"parcels"', `"${HEAVY}"`), '@Profile("!prod")'),
    };
    assert.match(brief(await parcels(files))[0], /proved proved$/);
    const { 'Fake.java': _, ...fewer } = files;
    assert.deepEqual(found((await parcels(fewer)).destinations[0], 'gap')[0].when, ['the profile prod is not active']);
    assert.equal((await parcels(fewer, '--param', 'spring.profiles.active=eu,prod')).code, 0);
  });

  const RESOURCES = 'src/main/resources';
  const withLorry = (selector, head, files) =>
    parcels({
      [`${MAIN}/Van.java`]: type('Van', listener('m', '"parcels"', `"${LIGHT}"`), '@Component'),
      [`${MAIN}/Lorry.java`]: type('Lorry', listener('m', '"parcels"', `"service = '${selector}'"`), head),
      ...files,
    });
  const verdictsOf = (result) =>
    brief(result)
      .map((line) => line.replace(/.*: /, ''))
      .join();

  for (const [name, files] of Object.entries({
    'the profile that is listed last': {
      'application.yml': 'spring.profiles.active: a,b',
      'application-a.yml': 'x: freight',
      'application-b.yml': 'x: express',
    },
    "a profile's group": {
      'application.yml': 'spring.profiles: {active: a, group: {a: [b]}}\nx: freight',
      'application-b.yml': 'x: express',
    },
    'an import': {
      'application.properties': 'x=freight\nspring.config.import=optional:classpath:more.yml',
      'more.yml': 'x: express',
    },
    'a placeholder configurer': {
      'c.xml':
        '<beans xmlns:jms="schema/jms"><bean class="a.PropertyPlaceholderConfigurer"><property name="properties"><props><prop key="x">express</prop></props></property></bean></beans>',
    },
  })) {
    test(`${name} has the last word on a value`, async () => {
      const own = Object.fromEntries(Object.entries(files).map(([file, text]) => [`${RESOURCES}/${file}`, text]));
      assert.equal(verdictsOf(await withLorry(`\${x:freight}`, '@Component', own)), 'refuted refuted');
    });
  }

  test("a library takes its application's values, and a value in doubt is not used", async () => {
    const run = (needs) =>
      withLorry(`\${x:freight}`, '@Component', {
        'pom.xml': '<project><artifactId>lib</artifactId></project>',
        'app/pom.xml': `<project><artifactId>app</artifactId><dependency><artifactId>${needs}</artifactId></dependency></project>`,
        [`app/${RESOURCES}/application.yml`]: 'x: express',
      });
    assert.deepEqual(
      [verdictsOf(await run('lib')), verdictsOf(await run('other'))],
      ['refuted refuted', 'undecided undecided'],
    );
  });

  for (const [name, head, files] of [
    [
      'its @Bean method has a profile',
      '',
      { [`${MAIN}/Setup.java`]: type('Setup', '@Bean @Profile("dev") Lorry lorry() { return new Lorry(); }') },
    ],
    [
      'its own annotation has a profile',
      '@Component @DevOnly',
      { [`${MAIN}/DevOnly.java`]: 'package shop; @Profile("dev") @interface DevOnly {}' },
    ],
    ['it is lazy', '@Component @Lazy', {}],
    [
      'its property is `no`',
      '@Component @ConditionalOnProperty("on")',
      { [`${RESOURCES}/application.yml`]: '"on": no' },
    ],
    [
      'listeners do not start',
      '@Component',
      { [`${RESOURCES}/application.properties`]: 'spring.jms.listener.auto-startup=false' },
    ],
  ]) {
    test(`a listener is not counted on if ${name}`, async () => {
      assert.equal(verdictsOf(await withLorry('freight', head, files)), 'refuted proved');
    });
  }

  test('two beans of one class are two consumers', async () => {
    const setup = type('Setup', '@Bean Lorry one() { return new Lorry(); } @Bean Lorry two() { return new Lorry(); }');
    assert.equal(verdictsOf(await withLorry('freight', '', { [`${MAIN}/Setup.java`]: setup })), 'proved refuted');
  });

  test('newer syntax in a method does not matter', async () => {
    const body = '{ if (event instanceof Event.Made(var id)) switch (id) { case final String s -> {} } }';
    assert.equal(verdictsOf(await parcels({ 'Routes.java': COVERED.replace('{}', body) })), 'proved proved');
  });

  test('a queue and a topic of one name are two', async () => {
    const result = await parcels({
      'Routes.java': COVERED.replace('selector', 'containerFactory = "topics", selector'),
      'Setup.java': type(
        'Setup',
        '@Bean JmsListenerContainerFactory<?> topics() { factory.setPubSubDomain(true); return factory; }',
      ),
    });
    assert.equal(verdictsOf(result), 'refuted proved,refuted proved');
  });

  test('a factory that is set to topics makes a topic', async () => {
    const result = await parcels({
      'Routes.java': COVERED.replaceAll('selector', 'containerFactory = "topics", selector'),
      'Setup.java': type(
        'Setup',
        '@Bean JmsListenerContainerFactory<?> topics() { factory.setPubSubDomain(true); return factory; }',
      ),
    });
    assert.match(brief(result)[0], /^topic parcels/);
  });

  for (const [name, files] of Object.entries({
    'a constant that is not here': { 'More.java': type('More', listener('m', '"parcels"', 'Library.SELECTOR')) },
    'a name that is not known': { 'More.java': type('More', listener('m', `"\${other}"`, '"a = 1"')) },
    'another spelling of the name': {
      'More.java': type('More', listener('m', '"java:/jms/queue/Parcels"', '"a = 1"')),
    },
    'the name with its queue manager': { 'More.java': type('More', listener('m', '"queue://QM1/parcels"', '"a = 1"')) },
    'a subclass': { 'More.java': 'class More extends Routes {}' },
    'a wildcard': { 'More.java': type('More', listener('m', '"parcels.>"', '"a = 1"')) },
    'a consumer made in code': { 'More.java': type('More', 'void m() { session.createConsumer(queue, "a = 1"); }') },
    "one's own annotation": { 'Mine.java': '@JmsListener(destination = "parcels") @interface Mine {}' },
    Kotlin: { 'More.kt': '@JmsListener(destination = "parcels") fun m() {}' },
  })) {
    test(`${name} leaves it undecided`, async () => {
      const result = await parcels({ 'Routes.java': COVERED, ...files });
      assert.match(
        brief(result).find((line) => line.includes('Routes.van')),
        /undecided undecided$/,
      );
    });
  }

  test('comments and tests hold no consumers', async () => {
    const result = await parcels({
      [`${MAIN}/Routes.java`]: `${COVERED}// session.createConsumer(queue)\n/* ${listener('old', '"parcels"', '""')} */`,
      'src/test/java/shop/Spy.java': type('Spy', listener('m', '"parcels"', '""')),
    });
    assert.deepEqual(brief(result), ['queue parcels: Routes.van,Routes.lorry: proved proved']);
  });
});

describe('descriptors', { concurrency: 2 }, () => {
  const VAN = driven('Van', { destination: 'q', messageSelector: LIGHT });
  const withClass = (xml) => xml.replace('</ejb-name>', '$&<ejb-class>shop.Van</ejb-class>');
  const XML = withClass(descriptor({ Van: { destination: 'q' }, Lorry: { destination: 'q', messageSelector: HEAVY } }));

  test("a bean has its annotation's selector, unless the descriptor is complete or overrides it", async () => {
    assert.deepEqual(brief(await parcels({ 'Van.java': VAN, 'ejb-jar.xml': XML })), [
      'queue q: Van,Lorry: proved proved',
    ]);
    const complete = XML.replace('<ejb-jar>', '<ejb-jar metadata-complete="true">');
    assert.deepEqual(brief(await parcels({ 'Van.java': VAN, 'ejb-jar.xml': complete })), [
      'queue q: Van,Lorry: proved refuted',
    ]);
    const server = descriptor({ Van: { messageSelector: "service = 'express'" } });
    const overridden = await parcels({ 'Van.java': VAN, 'ejb-jar.xml': XML, 'jboss-ejb3.xml': server });
    assert.deepEqual(brief(overridden), ['queue q: Van,Lorry: refuted proved']);
  });

  test('without its class it takes everything, with a note', async () => {
    const { destinations } = await parcels({ 'ejb-jar.xml': XML });
    assert.match(messagesOf(destinations[0].notes), /Van is taken to have no selector/);
  });

  test("a bean that is only in a server's file proves nothing", async () => {
    const server = descriptor({ Bike: { destination: 'q' } });
    assert.match(brief(await parcels({ 'Van.java': VAN, 'jboss-ejb3.xml': server }))[0], /Van,Bike: undecided refuted/);
  });

  test('a link, the link with its jar, and the name that it looks up are one queue', async () => {
    const linked = (xml, name, link) =>
      xml.replace(`${name}</ejb-name>`, `$&<message-destination-link>${link}</message-destination-link>`);
    const beans = descriptor({
      A: { messageSelector: LIGHT },
      B: { messageSelector: HEAVY },
      C: { destinationLookup: 'jms/Real', messageSelector: HEAVY },
    });
    const assembly =
      '<assembly-descriptor><message-destination><message-destination-name>Q</message-destination-name><lookup-name>jms/Real</lookup-name></message-destination></assembly-descriptor>';
    const xml = linked(linked(beans, 'A', 'Q'), 'B', 'this.jar#Q').replace('</ejb-jar>', `${assembly}$&`);
    assert.deepEqual(brief(await parcels({ 'ejb-jar.xml': xml })), ['queue jms/Real: A,B,C: proved refuted']);
  });

  test('java:module/Q is one queue in each module', async () => {
    const module = (messageSelector) => descriptor({ A: { destinationLookup: 'java:module/Q', messageSelector } });
    const result = await parcels({ 'a/ejb-jar.xml': module(LIGHT), 'b/ejb-jar.xml': module(HEAVY) });
    assert.deepEqual(brief(result), Array(2).fill('queue java:module/Q: A: refuted proved'));
  });

  test('jboss.xml names the destinations, and WildFly says which names are one', async () => {
    const bind = (name, jndi) =>
      `<message-driven><ejb-name>${name}</ejb-name><destination-jndi-name>${jndi}</destination-jndi-name></message-driven>`;
    const result = await parcels({
      'ejb-jar.xml': descriptor({ A: { messageSelector: LIGHT }, B: { messageSelector: HEAVY } }),
      'jboss.xml': `<jboss><enterprise-beans>${bind('A', 'jms/One')}${bind('B', 'java:jboss/exported/Two')}</enterprise-beans></jboss>`,
      'standalone.xml':
        '<server><subsystem xmlns="urn:jboss:domain:messaging-activemq:13.0"><jms-queue name="Parcels" entries="java:/jms/One java:jboss/exported/Two"/></subsystem></server>',
    });
    assert.deepEqual(brief(result), ['queue Parcels: A,B: proved proved']);
  });

  test('beans that name no destination may be on any', async () => {
    const result = await parcels({
      'Routes.java': COVERED,
      'ejb-jar.xml': descriptor({ A: { messageSelector: HEAVY } }),
    });
    assert.match(brief(result)[0], /^queue parcels.*undecided undecided$/);
  });
});

describe('XML', { concurrency: 2 }, () => {
  test("Spring's containers, their parents and the beans of their destinations", async () => {
    const result = await parcels({
      'context.xml': `<beans xmlns:p="http://www.springframework.org/schema/p" xmlns:i="http://www.springframework.org/schema/integration/jms">
  <import resource="classpath:queues.xml"/>
  <bean id="base" abstract="true" class="org.springframework.jms.listener.DefaultMessageListenerContainer" p:destination-ref="queue"/>
  <bean id="van" parent="base"><property name="messageSelector"><value>service = 'economy'</value></property></bean>
  <bean id="bike" class="org.springframework.jms.listener.DefaultMessageListenerContainer" p:destinationName="parcels" p:messageSelector="service = 'express'"/>
  <i:message-driven-channel-adapter id="lorry" destination="queue" selector="${HEAVY}"/>
</beans>`,
      'queues.xml':
        '<beans><bean id="queue" class="org.apache.activemq.command.ActiveMQQueue"><constructor-arg value="parcels"/></bean></beans>',
    });
    assert.deepEqual(brief(result), ['queue parcels: van,bike,lorry: proved proved']);
  });

  const broker = (body) =>
    `<configuration xmlns="urn:activemq"><core xmlns="urn:activemq:core">${body}</core></configuration>`;
  const address = (routing) =>
    `<addresses><address name="parcels"><${routing}><queue name="light"><filter string="${LIGHT}"/></queue></${routing}></address></addresses>`;
  const divert = (exclusive) =>
    `<diverts><divert name="d"><address>parcels</address><filter string="service &lt;&gt; 'economy'"/><exclusive>${exclusive}</exclusive></divert></diverts>`;

  test('an exclusive divert takes its messages first, and another only copies', async () => {
    assert.deepEqual(brief(await parcels({ 'broker.xml': broker(address('anycast') + divert(true)) })), [
      'address parcels: light,d (divert): proved proved',
    ]);
    assert.deepEqual(brief(await parcels({ 'broker.xml': broker(address('anycast') + divert(false)) })), [
      'address parcels: light,d (divert): refuted proved',
    ]);
  });

  test("a multicast address is a topic, with the code's listeners too", async () => {
    const result = await parcels({
      'broker.xml': broker(
        `<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="\${artemis.instance}/etc/addresses.xml"/>`,
      ),
      'addresses.xml': address('multicast').replace('<addresses', '$& xmlns="urn:activemq:core"'),
      'application.properties': 'spring.jms.pub-sub-domain=true',
      'Lorry.java': type('Lorry', listener('m', '"parcels"', `"${HEAVY}"`)),
    });
    assert.deepEqual(brief(result), ['topic parcels: Lorry.m,light: proved proved']);
  });
});
