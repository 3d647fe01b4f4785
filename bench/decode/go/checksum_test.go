package decode

import (
	"math"

	"cbench/decode/schema"
)

// A checksum is the one that docs/workloads.md defines.
type checksum uint64

const emptyChecksum checksum = 0xcbf29ce484222325

func addByte(c *checksum, b byte) { *c = (*c ^ checksum(b)) * 0x100000001b3 }

func addInteger[T ~int | ~int32 | ~int64 | ~uint32 | ~uint64](c *checksum, value T) {
	for shift := 0; shift < 64; shift += 8 {
		addByte(c, byte(uint64(value)>>shift))
	}
}

func addDouble(c *checksum, value float64) { addInteger(c, math.Float64bits(value)) }

func addRepeated[T any](c *checksum, values []T, add func(*checksum, T)) {
	addInteger(c, len(values))
	for _, value := range values {
		add(c, value)
	}
}

func addString(c *checksum, text string) { addRepeated(c, []byte(text), addByte) }

func addOneof(c *checksum, oneof any) {
	field, bits := 0, uint64(0)
	switch set := oneof.(type) {
	case *schema.Histogram_CountInt:
		field, bits = 1, set.CountInt
	case *schema.Histogram_CountFloat:
		field, bits = 2, math.Float64bits(set.CountFloat)
	case *schema.Histogram_ZeroCountInt:
		field, bits = 6, set.ZeroCountInt
	case *schema.Histogram_ZeroCountFloat:
		field, bits = 7, math.Float64bits(set.ZeroCountFloat)
	}
	addInteger(c, field)
	addInteger(c, bits)
}

func addSample(c *checksum, s *schema.Sample) {
	addDouble(c, s.Value)
	addInteger(c, s.Timestamp)
	addInteger(c, s.StartTimestamp)
}

func addExemplar(c *checksum, e *schema.Exemplar) {
	addRepeated(c, e.LabelsRefs, addInteger)
	addDouble(c, e.Value)
	addInteger(c, e.Timestamp)
}

func addSpan(c *checksum, s *schema.BucketSpan) {
	addInteger(c, s.Offset)
	addInteger(c, s.Length)
}

func addHistogram(c *checksum, h *schema.Histogram) {
	addOneof(c, h.Count)
	addDouble(c, h.Sum)
	addInteger(c, h.Schema)
	addDouble(c, h.ZeroThreshold)
	addOneof(c, h.ZeroCount)
	addRepeated(c, h.NegativeSpans, addSpan)
	addRepeated(c, h.NegativeDeltas, addInteger)
	addRepeated(c, h.NegativeCounts, addDouble)
	addRepeated(c, h.PositiveSpans, addSpan)
	addRepeated(c, h.PositiveDeltas, addInteger)
	addRepeated(c, h.PositiveCounts, addDouble)
	addInteger(c, h.ResetHint)
	addInteger(c, h.Timestamp)
	addRepeated(c, h.CustomValues, addDouble)
	addInteger(c, h.StartTimestamp)
}

func addSeries(c *checksum, s *schema.TimeSeries) {
	addRepeated(c, s.LabelsRefs, addInteger)
	addRepeated(c, s.Samples, addSample)
	addRepeated(c, s.Histograms, addHistogram)
	addRepeated(c, s.Exemplars, addExemplar)
	addInteger(c, s.Metadata.GetType())
	addInteger(c, s.Metadata.GetHelpRef())
	addInteger(c, s.Metadata.GetUnitRef())
}

func checksumVarints(values []uint64) checksum {
	c := emptyChecksum
	addRepeated(&c, values, addInteger)
	return c
}

func checksumRequest(r *schema.Request) checksum {
	c := emptyChecksum
	addRepeated(&c, r.Symbols, addString)
	addRepeated(&c, r.Timeseries, addSeries)
	return c
}
