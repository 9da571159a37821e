// Package slot keeps the adventure's saved game: in a file on the desktop, and
// in the page's localStorage in the browser.
package slot
