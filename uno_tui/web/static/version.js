/** Of all that a page and a host say to each other: PAGE_VERSION, in page_channel.py. */
export const VERSION = 1;
