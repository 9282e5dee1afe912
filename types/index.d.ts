/** The session's record as JSON text, kept so that it outlives a reload of the plugin. Its shape is tiergear's own. */
export type TiergearKept = { sessionId: string; json: string }

declare module 'claude-code' {
  interface PluginState {
    tiergear: { kept: TiergearKept }
  }
}
