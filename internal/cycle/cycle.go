// Package cycle finds the cycles of a directed graph.
package cycle

import "iter"

// Find searches depth first from each root in turn, and yields every edge that
// closes a cycle: the cycle's nodes in order, and the index of that edge among
// those of the last node. The slice is valid only until the next yield.
//
// It calls edges once for each node that it reaches, takes time linear in the
// graph, and does not recurse, so a chain may be of any length.
func Find[N comparable](roots []N, edges func(N) []N) iter.Seq2[[]N, int] {
	return func(yield func([]N, int) bool) {
		const finished = -1
		type cursor struct {
			edges []N
			next  int
		}
		place := map[N]int{} // the index in path, or finished
		var path []N
		var cursors []cursor
		enter := func(n N) {
			place[n] = len(path)
			path, cursors = append(path, n), append(cursors, cursor{edges: edges(n)})
		}
		for _, root := range roots {
			if _, seen := place[root]; !seen {
				enter(root)
			}
			for len(path) > 0 {
				last := len(path) - 1
				c := cursors[last]
				if c.next == len(c.edges) {
					place[path[last]] = finished
					path, cursors = path[:last], cursors[:last]
					continue
				}
				cursors[last].next++
				if at, seen := place[c.edges[c.next]]; !seen {
					enter(c.edges[c.next])
				} else if at != finished && !yield(path[at:], c.next) {
					return
				}
			}
		}
	}
}
