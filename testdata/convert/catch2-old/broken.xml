<?xml version="1.0" encoding="UTF-8"?>
<Catch name="catch" filters="[broken]">
  <Group name="catch">
    <TestCase name="throws" tags="[!hide][.][broken]" filename="catch.cxx" line="39">
      <BenchmarkResults name="always">
        <failed message="no input"/>
      </BenchmarkResults>
      <OverallResult success="true"/>
    </TestCase>
    <TestCase name="asserts" tags="[!hide][.][broken]" filename="catch.cxx" line="47">
      <BenchmarkResults name="fine" samples="10" resamples="1000" iterations="785" clockResolution="57.519" estimatedDuration="573050">
        <!--All values in nano seconds-->
        <mean value="99.0684" lowerBound="96.7125" upperBound="103.808" ci="0.95"/>
        <standardDeviation value="5.61211" lowerBound="3.06261" upperBound="8.38873" ci="0.95"/>
        <outliers variance="0.180524" lowMild="0" lowSevere="0" highMild="1" highSevere="1"/>
      </BenchmarkResults>
      <Expression success="false" type="REQUIRE" filename="catch.cxx" line="53">
        <Original>
          sum(3) == 0
        </Original>
        <Expanded>
          3 == 0
        </Expanded>
      </Expression>
      <OverallResult success="false"/>
    </TestCase>
    <OverallResults successes="0" failures="1" expectedFailures="0"/>
    <OverallResultsCases successes="1" failures="1" expectedFailures="0"/>
  </Group>
  <OverallResults successes="0" failures="1" expectedFailures="0"/>
  <OverallResultsCases successes="1" failures="1" expectedFailures="0"/>
</Catch>
