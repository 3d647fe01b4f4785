<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="catch" rng-seed="2922933797" xml-format-version="3" catch2-version="3.16.0" filters="[broken]">
  <TestCase name="throws" tags="[.][broken]" filename="catch.cc" line="30">
    <BenchmarkResults name="always">
      <failed message="no input"/>
    </BenchmarkResults>
    <Exception filename="catch.cc" line="30">
      no input
    </Exception>
    <OverallResult success="false" skips="0"/>
  </TestCase>
  <TestCase name="asserts" tags="[.][broken]" filename="catch.cc" line="35">
    <BenchmarkResults name="fine" samples="10" resamples="1000" iterations="395" clockResolution="218.828" estimatedDuration="2.19225e+06">
      <!-- All values in nano seconds -->
      <mean value="81.263" lowerBound="80.9478" upperBound="82.1947" ci="0.95"/>
      <standardDeviation value="0.921325" lowerBound="0.0231254" upperBound="1.5348" ci="0.95"/>
      <outliers variance="0.09" lowMild="1" lowSevere="0" highMild="0" highSevere="1"/>
    </BenchmarkResults>
    <Expression success="false" type="REQUIRE" filename="catch.cc" line="38">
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
