#!/usr/bin/env node
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { APP } from '../node/services.ts';
import { addDenoising } from './denoise.ts';
import { addMeasuring } from './measure.ts';
import { within } from './options.ts';
import { serve } from './serve.ts';
import { fail } from './terminal.ts';

const program = new Command('degrain')
  .description('Removes noise from photos, and keeps their colour and metadata.')
  .version(manifest.version)
  .enablePositionalOptions()
  .showHelpAfterError('(degrain --help lists the options)');

addDenoising(program);
addMeasuring(program);
program
  .command('serve')
  .description('serve the app on this computer')
  .option('--port <number>', 'the port on 127.0.0.1', within('--port', 0, 65535, true), 4173)
  .action(async ({ port }: { port: number }) => {
    const server = await serve(APP, port);
    console.log(`Degrain is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await once(server, 'close');
  });

await program.parseAsync().catch(fail);
