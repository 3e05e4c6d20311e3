// RabbitMQ, Mosquitto and NATS servers of the test's own, on the loopback address. Each gives its `url` and `stop`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../support/browser.js';
import { freePort, untilListening } from './ports.js';

/** Debian keeps these off a user's PATH, and what it puts there for RabbitMQ changes user. */
function program(variable, name, debianFolder) {
  const debian = join(debianFolder, name);
  return !process.env[variable] && existsSync(debian) ? debian : findProgram(variable, [name]);
}

async function serve(command, args, port, env) {
  // In a group of its own, since RabbitMQ's command is a script that starts the server.
  const server = spawn(command, args, { env: { ...process.env, ...env }, stdio: 'ignore', detached: true });
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.on('exit', kill);
  await untilListening(port, server);
  return async () => kill() && (await once(server, 'exit'));
}

async function inFolder(protocol, start) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), `message-selector-${protocol}-`)), await freePort()];
  const stops = await start(folder, port);
  async function stop() {
    for (const one of stops) await one();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  }
  return { url: `${protocol}://127.0.0.1:${port}`, stop };
}

export const startNats = () =>
  inFolder('nats', async (folder, port) => {
    const args = ['--addr', '127.0.0.1', '--port', port, '--jetstream', '--store_dir', folder];
    return [await serve(program('NATS_SERVER', 'nats-server', '/usr/sbin'), args, port)];
  });

export const startMosquitto = () =>
  inFolder('mqtt', async (folder, port) => {
    const settings = join(folder, 'mosquitto.conf');
    writeFileSync(settings, `listener ${port} 127.0.0.1\nallow_anonymous true\nmax_queued_messages 0\n`);
    return [await serve(program('MOSQUITTO', 'mosquitto', '/usr/sbin'), ['-c', settings], port)];
  });

export const startRabbitMq = () =>
  inFolder('amqp', async (folder, port) => {
    const namesPort = await freePort();
    const stopNames = await serve(
      findProgram('EPMD', ['epmd']),
      ['-address', '127.0.0.1', '-port', namesPort],
      namesPort,
    );
    const env = {
      HOME: folder,
      ERL_EPMD_PORT: namesPort,
      RABBITMQ_NODENAME: 'test@localhost',
      RABBITMQ_NODE_IP_ADDRESS: '127.0.0.1',
      RABBITMQ_NODE_PORT: port,
      RABBITMQ_DIST_PORT: await freePort(),
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '-kernel inet_dist_use_interface {127,0,0,1}',
      RABBITMQ_CONF_ENV_FILE: join(folder, 'env'),
      RABBITMQ_CONFIG_FILE: join(folder, 'rabbitmq'),
      RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'plugins'),
      RABBITMQ_MNESIA_BASE: folder,
      RABBITMQ_LOG_BASE: folder,
    };
    return [
      await serve(program('RABBITMQ_SERVER', 'rabbitmq-server', '/usr/lib/rabbitmq/bin'), [], port, env),
      stopNames,
    ];
  });
