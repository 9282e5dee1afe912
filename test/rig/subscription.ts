import type { World } from './world'

/** Only on a subscription does Claude Code read usage windows and keep its cache for an hour. */
export function onSubscription(world: World): void {
  delete world.env.ANTHROPIC_API_KEY
  world.env.CLAUDE_CODE_OAUTH_TOKEN = 'made-up-for-the-loopback-api'
  // The default model depends on the plan.
  world.env.ANTHROPIC_MODEL = 'opus'
  // Whatever else it would ask of the account goes to the stand-in, which refuses it.
  Object.assign(world.env, { HTTPS_PROXY: world.api.url, NO_PROXY: '127.0.0.1' })
}

/** The response headers that tell of a five-hour window. `resetsAt` is in milliseconds, and is sent in whole seconds. */
export function windowHeaders(percentUsed: number, resetsAt: number): Record<string, string> {
  return {
    'anthropic-ratelimit-unified-status': 'allowed',
    'anthropic-ratelimit-unified-5h-utilization': `${percentUsed / 100}`,
    'anthropic-ratelimit-unified-5h-reset': `${Math.ceil(resetsAt / 1000)}`,
  }
}
