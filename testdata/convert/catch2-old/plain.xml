<?xml version="1.0" encoding="UTF-8"?>
<Catch name="catch">
  <Group name="catch">
    <TestCase name="sum" filename="catch.cxx" line="20">
      <BenchmarkResults name="size=64" samples="10" resamples="1000" iterations="772" clockResolution="59.7519" estimatedDuration="594440">
        <!--All values in nano seconds-->
        <mean value="104.999" lowerBound="102.826" upperBound="110.057" ci="0.95"/>
        <standardDeviation value="5.05857" lowerBound="2.14138" upperBound="8.66174" ci="0.95"/>
        <outliers variance="0.0932682" lowMild="0" lowSevere="1" highMild="0" highSevere="2"/>
      </BenchmarkResults>
      <Section name="vector&lt;int> &amp; &quot;more&quot;" filename="catch.cxx" line="26">
        <BenchmarkResults name="twice" samples="10" resamples="1000" iterations="54" clockResolution="59.7519" estimatedDuration="605340">
          <!--All values in nano seconds-->
          <mean value="1342.47" lowerBound="1318.85" upperBound="1432.31" ci="0.95"/>
          <standardDeviation value="66.937" lowerBound="0.669154" upperBound="112.214" ci="0.95"/>
          <outliers variance="0.0937151" lowMild="1" lowSevere="0" highMild="0" highSevere="2"/>
        </BenchmarkResults>
        <BenchmarkResults name="twice" samples="10" resamples="1000" iterations="1" clockResolution="59.7519" estimatedDuration="4.66354e+07">
          <!--All values in nano seconds-->
          <mean value="4.13076e+06" lowerBound="4.08891e+06" upperBound="4.19074e+06" ci="0.95"/>
          <standardDeviation value="78350.1" lowerBound="58499.5" upperBound="112456" ci="0.95"/>
          <outliers variance="0.09" lowMild="0" lowSevere="0" highMild="0" highSevere="0"/>
        </BenchmarkResults>
        <OverallResults successes="0" failures="0" expectedFailures="0"/>
      </Section>
      <OverallResult success="true"/>
    </TestCase>
    <OverallResults successes="0" failures="0" expectedFailures="0"/>
    <OverallResultsCases successes="1" failures="0" expectedFailures="0"/>
  </Group>
  <OverallResults successes="0" failures="0" expectedFailures="0"/>
  <OverallResultsCases successes="1" failures="0" expectedFailures="0"/>
</Catch>
