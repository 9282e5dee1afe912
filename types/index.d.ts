/** The session's record as JSON text, kept so that it outlives a reload of the plugin. Its shape is tiergear's own. */
export type TiergearKept = { sessionId: string; json: string }

declare module 'claude-code' {
  interface PluginState {
    tiergear: {
      kept: TiergearKept
      /** The session's own model, kept with the transcript because a resumed session starts on the routed one. */
      ownModel: string
      /** The session that last ran this transcript, whose record a fork starts from. */
      sessionId: string
    }
  }
}
