package driver

// StartAt moves the counts of an unused queue, so that a test can reach their wrap.
func (q *Queue) StartAt(count uint32) { q.posted, q.polled = count, count }
