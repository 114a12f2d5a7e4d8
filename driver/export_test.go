package driver

// StartAt moves the counts of an unused queue, so that a test can reach their wrap.
func (q *Queue) StartAt(count uint32) {
	q.posted, q.rung, q.polled = count, count, count
	q.inbox.read, q.inbox.credited, q.inbox.units = count, count, count
}
