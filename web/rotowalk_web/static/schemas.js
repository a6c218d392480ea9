/** @file What the REST API sends, as far as the page reads it. */

/**
 * @typedef {object} Video
 * @property {string} id
 * @property {string} name
 * @property {"processing" | "ready" | "failed"} status
 * @property {number} frames While processing, those that can be read so far.
 * @property {number | null} width
 * @property {number | null} height
 * @property {number | null} fps
 * @property {boolean} ended_early
 * @property {string | null} error
 * @property {string} created_at
 */

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {"queued" | "running" | "succeeded" | "failed" | "cancelled"} state
 * @property {number} done
 * @property {number} total
 * @property {string | null} error
 */

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {string} video_id
 * @property {string} engine
 * @property {string} quality
 * @property {boolean} refine
 * @property {number} start
 * @property {number | null} stop null for the video's end.
 * @property {number} step
 * @property {number} revision
 * @property {{masks: number, seconds: number, most_seconds: number}} estimate Of the tracking left.
 * @property {SessionObject[]} objects
 * @property {Job | null} job Its latest propagation.
 * @property {Job | null} download Fetches its engine's model.
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 */

/** @typedef {Pick<Session, "engine" | "quality" | "refine" | "start" | "stop" | "step">} Settings */
/** @typedef {{number: number, name: string, keyframes: number[]}} SessionObject */
/** @typedef {{x: number, y: number, include: boolean}} Point */
/** @typedef {[x0: number, y0: number, x1: number, y1: number]} Box Far edges excluded. */
/** @typedef {{object: number, points: Point[], box: Box | null}} Prompt */
/** @typedef {[start: number, stop: number]} Span Frames, `stop` excluded. */
/** @typedef {Record<"fresh" | "stale" | "locked" | "absent", Span[]>} Stretches */
/** @typedef {Stretches & {number: number, doubt: (number | null)[]}} Lane */
/** @typedef {{masks: number, quality: number | null, poor: number}} Quality */
/** @typedef {{frames: number, objects: Lane[]}} Timeline */
/** @typedef {{name: string, description: string}} Format */
/** @typedef {{name: string, description: string}} Engine */

/**
 * @typedef {object} Suggestion
 * @property {number} frame
 * @property {number} object
 * @property {number} x
 * @property {number} y
 * @property {Box} region
 * @property {number} score
 * @property {string} reason
 */

export {};
