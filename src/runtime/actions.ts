// An action is three hidden services and two topics. These are their messages, as ROS 2 has them.
import type { GoalId, GoalInfo, Header, Pose, ResultMessage, Time } from './messages.js';

/** A program adds others by extending this. */
export interface ActionTypes {
  'nav2_msgs/action/NavigateToPose': {
    goal: { pose: { header: Header; pose: Pose }; behavior_tree: string };
    /** Humble's has neither. */
    result: { error_code?: number; error_msg?: string };
    feedback: { distance_remaining: number };
  };
  'simulation_interfaces/action/SimulateSteps': {
    goal: { steps: bigint };
    result: { result: ResultMessage };
    feedback: { completed_steps: bigint; remaining_steps: bigint };
  };
}
export type ActionType = keyof ActionTypes;

export type GoalEnd = 'succeeded' | 'canceled' | 'aborted';

/** A result is missing where the goal was not accepted, or its server stopped. */
export interface Outcome<Type extends ActionType> {
  readonly status: GoalEnd | 'rejected';
  readonly result?: ActionTypes[Type]['result'];
}

export interface ActionHandlers<Type extends ActionType> {
  /** Unset, every goal is accepted. */
  readonly accepts?: (goal: ActionTypes[Type]['goal']) => boolean;
  /** Several goals may run at once. `signal` says that this one is to be cancelled. */
  readonly execute: (
    goal: ActionTypes[Type]['goal'],
    run: { signal: AbortSignal; feedback: (feedback: ActionTypes[Type]['feedback']) => void },
  ) => Promise<{ status: GoalEnd; result: ActionTypes[Type]['result'] }>;
}

export interface GoalOptions<Type extends ActionType> {
  readonly onFeedback?: (feedback: ActionTypes[Type]['feedback']) => void;
  /** Asks the server to cancel the goal. The outcome says whether it did. */
  readonly signal?: AbortSignal;
}

export const GOAL_STATUS = {
  unknown: 0,
  executing: 2,
  canceling: 3,
  succeeded: 4,
  canceled: 5,
  aborted: 6,
} as const;

export interface FeedbackMessage {
  goal_id: GoalId;
  feedback: unknown;
}

export interface ActionCalls {
  send_goal: {
    request: { goal_id: GoalId; goal: unknown };
    response: { accepted: boolean; stamp: Time };
  };
  get_result: { request: { goal_id: GoalId }; response: { status: number; result?: unknown } };
  cancel_goal: {
    request: { goal_info: GoalInfo };
    response: { return_code: number; goals_canceling: GoalInfo[] };
  };
}
export type ActionCall = keyof ActionCalls;
export const ACTION_CALLS: readonly ActionCall[] = ['send_goal', 'get_result', 'cancel_goal'];

export type ActionResponders = {
  readonly [Call in ActionCall]: (
    request: ActionCalls[Call]['request'],
  ) => ActionCalls[Call]['response'] | Promise<ActionCalls[Call]['response']>;
};

/** A transport's end of a client. `get_result` may take any time, so long as the server lives. */
export type ActionCaller = <Call extends ActionCall>(
  call: Call,
  request: ActionCalls[Call]['request'],
) => Promise<ActionCalls[Call]['response']>;

export type FeedbackSink = (message: FeedbackMessage) => void;

export function hiddenName(action: string, part: ActionCall | 'feedback' | 'status'): string {
  return `${action}/_action/${part}`;
}

export function goalKey({ uuid }: GoalId): string {
  return Buffer.from(Array.from(uuid)).toString('hex');
}
