package shape

import "math/bits"

// None stands for a parent or child that a node lacks.
const None = -1

// A Node is a place in a binary tree over the places 0 to n-1, which it has in order from left to right.
// The even places are leaves, so no place is inside both this tree and one that is shifted by a place.
type Node struct {
	Parent      int
	Side        int // which child of the parent it is
	Children    [2]int
	First, Last int // the places of its subtree
}

// top returns the root of the subtree that has the places first to last.
func top(first, last int) int {
	if first > last {
		return None
	}
	return first + 1<<(bits.Len(uint(last-first+1))-1) - 1
}

// NodeAt returns the node at a place of the tree over n.
func NodeAt(place, n int) Node {
	node := Node{Parent: None, Last: n - 1}
	for at := top(0, n-1); at != place; at = top(node.First, node.Last) {
		if node.Parent = at; place < at {
			node.Side, node.Last = 0, at-1
		} else {
			node.Side, node.First = 1, at+1
		}
	}
	node.Children = [2]int{top(node.First, place-1), top(place+1, node.Last)}
	return node
}

// Depth is the most hops from a leaf to the root of the tree over n.
func Depth(n int) int { return bits.Len(uint(n)) - 1 }
