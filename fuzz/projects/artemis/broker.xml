<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE configuration [<!ENTITY limit "100">]>
<configuration xmlns="urn:activemq">
  <core xmlns="urn:activemq:core">
    <addresses>
      <address name="orders">
        <anycast>
          <queue name="small"><filter string="total &lt; &limit;"/></queue>
          <queue name="large"><filter string="total >= ${limit:100}"/></queue>
        </anycast>
      </address>
    </addresses>
    <diverts>
      <divert name="audit">
        <address>orders</address>
        <forwarding-address>audit</forwarding-address>
        <filter string="region = 'EU'"/>
        <exclusive>true</exclusive>
      </divert>
    </diverts>
  </core>
</configuration>
