// A controller file that takes the place of those in an experiment.
import { startPython } from '../../compat/yars/clients.js';
import type { Answer, StartController } from '../../compat/yars/controller.js';
import { errorMessage, Failure, InputError } from '../../core/errors.js';
import { MEBIBYTE, readUserFile } from '../../core/read-file.js';
import { listParameters } from '../../formats/yars/attributes.js';
import { findUserLine } from '../../launcher/user-code.js';

type UserModule = Partial<
  Record<'init' | 'update' | 'reset' | 'close', (input?: unknown) => unknown>
>;

export function loadUserController(file: string): StartController {
  readUserFile(file, { kind: 'controller', maxBytes: 4 * MEBIBYTE });
  if (file.endsWith('.py'))
    return (element, robot, signal) => startPython(element, robot, signal, file);
  return async (element, robot) => {
    const { importUserModule } = await import('../../launcher/compile.js');
    const guard = async <Result>(work: () => Result): Promise<Awaited<Result>> => {
      try {
        return await work();
      } catch (error) {
        if (error instanceof Failure) throw error;
        const at = findUserLine(error) ?? { file };
        throw new Failure(`The controller threw: ${errorMessage(error)}`, 'Correct it.', at);
      }
    };
    const exported = await guard(() => importUserModule(file));
    const module = (exported.default ?? exported) as UserModule;
    if (typeof module.update !== 'function')
      throw new InputError('The controller has no function "update".', 'Export one.', { file });
    const parameters = Object.fromEntries(
      [...listParameters(element)].map(([name, one]) => [name, one.attribute('value')]),
    );
    await guard(() =>
      module.init?.({ robot: robot.spec.name, motors: robot.motors.length, parameters }),
    );
    return {
      async update(sensors) {
        const answer = await guard(() => module.update?.(sensors));
        if (Array.isArray(answer) || answer === 'reset' || answer === 'quit')
          return answer as Answer;
        const fix = 'Return an array of motor values, "reset" or "quit".';
        throw new Failure('The controller\'s "update" returned no array.', fix, { file });
      },
      reset: async () => void (await guard(() => module.reset?.())),
      close: async () => void (await guard(() => module.close?.())),
    };
  };
}
