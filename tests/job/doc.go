// Package job tests package host/job with ranks that are processes, started as srun would, on served cards.
package job
