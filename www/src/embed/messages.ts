/** The subjects of the messages between a frame and its host. */

/** With `height`, in CSS pixels. It is the name that Canvas LMS listens for. */
export const HEIGHT = "lti.frameResize";
/** From a host that began listening late. */
export const ASK_HEIGHT = "gilscope.askHeight";
