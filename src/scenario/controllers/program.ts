import { z } from 'zod';
import { text } from '../../core/schema.js';
import { linkToChild } from './child-link.js';
import { defineController } from './kind.js';
import { lockstepKeys, startLockstep } from './lockstep.js';

const WORDS = 'a list of the program and its arguments, such as [python3, drive.py]';

export const program = defineController(
  'program',
  'Any program, in lockstep by JSON lines on its stdin and stdout.',
  {
    command: z
      .array(text, WORDS)
      .refine((words) => words[0] && !words.join('').includes('\0'), WORDS)
      .describe("The program and its arguments. It runs in the scenario's folder, with no shell."),
    ...lockstepKeys,
  },
  async (settings, robot, run) => {
    const { command } = settings;
    const link = await linkToChild(
      command.join(' '),
      command,
      'stdio',
      run.folder,
      run.context.log,
    );
    return startLockstep(link, settings, robot, run);
  },
);
