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
 * @property {(Work & Effort) | null} work How far its newest session has come.
 */

/**
 * @typedef {object} Work
 * @property {Status} status
 * @property {"empty" | "marked" | "tracking" | "tracked"} stage
 * @property {number | null} quality
 * @property {Job | null} job
 */

/**
 * @typedef {object} Trashed
 * @property {string} id
 * @property {"video" | "session"} kind
 * @property {string} name
 * @property {string} expires_at
 */

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {"queued" | "running" | "succeeded" | "failed" | "cancelled"} state
 * @property {number} done
 * @property {number} total
 * @property {string | null} error
 * @property {Report | null} report
 */

/**
 * @typedef {object} Report
 * @property {string | null} format
 * @property {{name: string, category: string | null, masks: number, boxes: number,
 *   absent: Span[]}[]} objects
 * @property {string[]} notes
 * @property {Record<string, string>} left_out
 */

/** @typedef {"viewer" | "annotator" | "reviewer" | "admin"} Role */
/** @typedef {"open" | "submitted" | "returned" | "approved"} Status */
/** @typedef {{id: string, name: string}} User */
/** @typedef {User & {is_owner: boolean, has_password: boolean, may_create_projects: boolean}} Me */
/** @typedef {User & {role: Role}} Member */
/** @typedef {User & {classes: string[], review: boolean, role: Role, members: number}} Project */
/** @typedef {{assignee: User | null, clicks: number, seconds: number}} Effort */
/** @typedef {Effort & {statuses: Record<Status, number>}} Share */
/** @typedef {{videos: number, quality: number | null, shares: Share[]}} Dashboard */

/**
 * @typedef {{id: string, author: User, text: string, frame: number, x: number | null,
 *   y: number | null, resolved: boolean}} Comment
 */

/**
 * @typedef {{revision: number, kind: string, author: User, created_at: string, objects: number[],
 *   frame: number | null, note: string | null}} Entry
 */

/** @typedef {{id: string, size: number, received: number, part_size: number}} Transfer */
/** @typedef {{name: string, path: string, folder: boolean, size: number | null}} ServerFile */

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
 * @property {string} created_at
 * @property {{masks: number, seconds: number, most_seconds: number}} estimate Of the tracking left.
 * @property {SessionObject[]} objects
 * @property {Job | null} job Its latest propagation.
 * @property {Job | null} download Fetches its engine's model.
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {string} project_id
 * @property {Status} status
 * @property {User | null} assignee
 * @property {number} discussion Rises whenever its comments change.
 * @property {string | null} read_only Why this person cannot edit it.
 */

/** @typedef {Pick<Session, "engine" | "quality" | "refine" | "start" | "stop" | "step">} Settings */

/**
 * @typedef {object} Traits
 * @property {string} name
 * @property {string | null} category
 * @property {string} colour
 * @property {Record<string, string>} attributes
 */

/** @typedef {{name: string, value: string, start: number, stop: number}} FrameAttribute */

/**
 * @typedef {Traits & {number: number, keyframes: number[], outdated: boolean,
 *   frame_attributes: FrameAttribute[]}} SessionObject
 */

/** @typedef {{box: Box, levels: number[][]}} Heat */
/** @typedef {{object: number, box: Box, runs: number[], heat: Heat | null}} PackedMask */
/** @typedef {Record<"frames" | "x" | "y", number[]> & {speed: (number | null)[]}} Path */
/** @typedef {{x: number, y: number, include: boolean}} Point */
/** @typedef {[x0: number, y0: number, x1: number, y1: number]} Box Far edges excluded. */
/** @typedef {{object: number, points: Point[], box: Box | null}} Prompt */
/** @typedef {[start: number, stop: number]} Span Frames, `stop` excluded. */
/** @typedef {Record<"fresh" | "stale" | "locked" | "absent", Span[]>} Stretches */
/** @typedef {Stretches & {number: number, doubt: (number | null)[]}} Lane */
/** @typedef {{masks: number, quality: number | null, poor: number, untracked: number}} Quality */
/** @typedef {{start: number, stop: number, objects: Lane[]}} Timeline */
/** @typedef {{name: string, description: string, trains: boolean}} Format */
/** @typedef {{name: string, description: string}} Engine */

/**
 * @typedef {object} Suggestion
 * @property {string} session_id
 * @property {string} [video_name] In the queue of all videos.
 * @property {number} frame
 * @property {number} object
 * @property {number} x
 * @property {number} y
 * @property {Box} region
 * @property {number} score
 * @property {string} reason
 */

export {};
