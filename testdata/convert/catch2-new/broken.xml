<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="catch" rng-seed="1010655340" xml-format-version="3" catch2-version="3.16.0" filters="[broken]">
  <TestCase name="throws" tags="[.][broken]" filename="catch.cxx" line="39">
    <BenchmarkResults name="always">
      <failed message="no input"/>
    </BenchmarkResults>
    <Exception filename="catch.cxx" line="39">
      no input
    </Exception>
    <OverallResult success="false" skips="0"/>
  </TestCase>
  <TestCase name="asserts" tags="[.][broken]" filename="catch.cxx" line="47">
    <BenchmarkResults name="fine" samples="10" resamples="1000" iterations="318" clockResolution="33.943" estimatedDuration="340260">
      <!-- All values in nano seconds -->
      <mean value="108.811" lowerBound="100.771" upperBound="140.514" ci="0.95"/>
      <standardDeviation value="23.7651" lowerBound="0.318319" upperBound="38.9492" ci="0.95"/>
      <outliers variance="0.68395" lowMild="0" lowSevere="0" highMild="0" highSevere="2"/>
    </BenchmarkResults>
    <Expression success="false" type="REQUIRE" filename="catch.cxx" line="53">
      <Original>
        sum(3) == 0
      </Original>
      <Expanded>
        3 == 0
      </Expanded>
    </Expression>
    <OverallResult success="false" skips="0"/>
  </TestCase>
  <OverallResults successes="0" failures="2" expectedFailures="0" skips="0"/>
  <OverallResultsCases successes="0" failures="2" expectedFailures="0" skips="0"/>
</Catch2TestRun>
