// rclnodejs cannot open an action's hidden services one by one. So its action classes are made for
// their rcl handles, and the methods that its node calls with what has come are replaced by ours.
import type {
  ActionCall,
  ActionCaller,
  ActionResponders,
  FeedbackSink,
} from '../../runtime/actions.js';
import type { ActionClass, Handle, Taken } from './binding.js';
import { ANSWER_TIMEOUT, type DdsServices } from './dds-services.js';

/** For each call: its word in rclnodejs's method names, and the name of its class. */
const PARTS = {
  send_goal: ['Goal', 'SendGoalService'],
  get_result: ['Result', 'GetResultService'],
  cancel_goal: ['Cancel', 'CancelGoal'],
} as const;

function actionOptions({ qos }: DdsServices): object {
  const profiles = ['goalService', 'resultService', 'cancelService', 'feedbackSub'];
  return { qos: Object.fromEntries(profiles.map((part) => [`${part}QosProfile`, qos])) };
}

function nativeHandle(entity: object): Handle {
  return (entity as { handle: Handle }).handle;
}

export function serveAction(
  services: DdsServices,
  name: string,
  type: string,
  responders: ActionResponders,
): FeedbackSink {
  const { rcl, addon } = services.binding;
  const action = services.binding.findClass(type) as ActionClass;
  const unused = (() => undefined) as never;
  const server = new rcl.ActionServer(
    services.node,
    action as never,
    name,
    unused,
    unused,
    unused,
    unused,
    actionOptions(services),
  );
  for (const [call, [word, service]] of Object.entries(PARTS)) {
    const take = (header: Handle, request: Taken): void => {
      const response = responders[call as ActionCall](request.toPlainObject(false) as never);
      services.answer(name, response, (settled) => {
        const message = new action.impl[service].Response(settled);
        addon[`actionSend${word}Response`](nativeHandle(server), header, message.serialize());
      });
    };
    Object.assign(server, { [`process${word}Request`]: take });
  }
  services.watch('_actionServers', server);
  return (feedback) =>
    services.answer(name, feedback, () => {
      const message = new action.impl.FeedbackMessage(feedback);
      addon.actionPublishFeedback(nativeHandle(server), message.serialize());
    });
}

export function callAction(
  services: DdsServices,
  name: string,
  type: string,
  onFeedback: FeedbackSink,
): ActionCaller {
  const { rcl, addon } = services.binding;
  const action = services.binding.findClass(type) as ActionClass;
  const client = new rcl.ActionClient(
    services.node,
    action as never,
    name,
    actionOptions(services),
  );
  const waiting = new Map<string, (response: never) => void>();
  for (const [word] of Object.values(PARTS)) {
    const take = (sequence: number, response: Taken): void =>
      waiting.get(`${word} ${sequence}`)?.(response.toPlainObject(false) as never);
    Object.assign(client, { [`process${word}Response`]: take });
  }
  Object.assign(client, {
    processFeedbackMessage: (message: Taken) => onFeedback(message.toPlainObject(false) as never),
    processStatusMessage: () => undefined,
  });
  services.watch('_actionClients', client);

  const remote = { name, type, isAvailable: () => client.isActionServerAvailable() };
  return (call, request) => {
    const [word, service] = PARTS[call];
    const send = (signal: AbortSignal): Promise<never> =>
      new Promise((resolve) => {
        const message = new action.impl[service].Request(request);
        const sequence = addon[`actionSend${word}Request`](
          nativeHandle(client),
          message.serialize(),
        );
        waiting.set(`${word} ${sequence}`, resolve);
        signal.addEventListener('abort', () => waiting.delete(`${word} ${sequence}`));
      });
    return services.ask(remote, call === 'get_result' ? Infinity : ANSWER_TIMEOUT, send);
  };
}
